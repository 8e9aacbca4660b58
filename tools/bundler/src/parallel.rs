//! Runs two pieces of work at once.

/// Enough for the deepest nesting of brackets that is accepted. Unused stack takes no memory.
const STACK_BYTES: usize = 64 << 20;

/// Runs both closures and returns their results. The second gets a thread with a large stack.
pub fn join<First, Second: Send>(
    first: impl FnOnce() -> First,
    second: impl FnOnce() -> Second + Send,
) -> (First, Second) {
    let (mut of_first, mut of_second) = (None, None);
    run_both(Box::new(|| of_first = Some(first())), Box::new(|| of_second = Some(second())));
    of_first.zip(of_second).expect("both have returned")
}

/// This is not generic, so that the code that starts a thread is compiled only once.
fn run_both(first: Box<dyn FnOnce() + '_>, second: Box<dyn FnOnce() + Send + '_>) {
    std::thread::scope(|scope| {
        let thread =
            std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, second);
        let thread = thread.expect("a thread can be started");
        first();
        thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
    });
}
