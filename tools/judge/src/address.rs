//! Reads from a page's address which problem it shows. One problem often has many addresses.

const LANGUAGE_PARAMETERS: [&str; 4] = ["lang", "language", "locale", "hl"];
/// These only say where the visitor came from, or whose translation is shown.
const IGNORED_PARAMETERS: [&str; 6] =
    ["author", "mobile", "ref", "utm_campaign", "utm_medium", "utm_source"];
const LANGUAGE_FOLDERS: [&str; 10] = ["br", "de", "en", "es", "fr", "ja", "pt", "ru", "uk", "zh"];
/// These subdomains show the same problems as the site itself.
const IGNORED_SUBDOMAINS: [&str; 4] = ["m", "new", "old", "www"];
/// These parts of a host do not name a site, as in `luogu.com.cn`.
const GENERIC_DOMAINS: [&str; 7] = ["ac", "co", "com", "edu", "net", "org", "www"];
/// On these sites, a problem has the same code in a contest and in the archive.
const SITES_WITH_CODES: [&str; 6] = ["codechef", "kattis", "kilonova", "pjudge", "uoj", "yosupo"];

/// An address, without the parts that cannot tell two problems apart.
pub struct Address {
    /// The host, split at its dots.
    host: Vec<String>,
    /// The path, split at its slashes.
    pub path: Vec<String>,
    /// The query's parameters, sorted.
    parameters: Vec<String>,
    pub language: Option<String>,
}

/// What all addresses of one problem have in common.
#[derive(PartialEq)]
pub enum Identity {
    /// The site has a code for the problem. On some sites, a crate's name follows from the code.
    Code { code: String, crate_name: Option<String> },
    /// Only the page is known, and it may hold several problems.
    Page { host: String, path: Vec<String>, parameters: Vec<String> },
}

impl Address {
    pub fn parse(url: &str) -> Self {
        let url = url.trim();
        let url = url.split_once("://").map_or(url, |(_, rest)| rest);
        let (url, fragment) = url.split_once('#').unwrap_or((url, ""));
        let (url, query) = url.split_once('?').unwrap_or((url, ""));
        let (host, path) = url.split_once('/').unwrap_or((url, ""));

        let host = host.to_lowercase().replace("codeforc.es", "codeforces.com");
        let mut host: Vec<String> = host.split('.').map(String::from).collect();
        if host.len() > 2 && IGNORED_SUBDOMAINS.contains(&host[0].as_str()) {
            host.remove(0);
        }
        let mut path: Vec<String> =
            path.split('/').filter(|part| !part.is_empty()).map(String::from).collect();
        let has_language = path.len() > 1 && LANGUAGE_FOLDERS.contains(&path[0].as_str());
        let mut language = has_language.then(|| path.remove(0));

        // `#problem/B` is part of an address, while `#top` is only a place on its page.
        let route = if fragment.contains(['/', '=']) { fragment } else { "" };
        let mut parameters = Vec::new();
        for parameter in query.split('&').chain(route.split(['?', '&'])) {
            let (name, value) = parameter.split_once('=').unwrap_or((parameter, ""));
            if LANGUAGE_PARAMETERS.contains(&name) {
                language = Some(value.into());
            } else if !name.is_empty() && !IGNORED_PARAMETERS.contains(&name) {
                parameters.push(parameter.trim_end_matches('/').into());
            }
        }
        parameters.sort();
        Self { host, path, parameters, language }
    }

    /// Returns the part of the host that names the site, such as `kattis` in open.kattis.com.
    pub fn site(&self) -> Option<&str> {
        let mut parts_backwards = self.host.iter().rev().skip(1).map(String::as_str);
        let site = parts_backwards.find(|part| !GENERIC_DOMAINS.contains(part))?;
        site.starts_with(|first: char| first.is_ascii_alphabetic()).then_some(site)
    }

    /// On a page of several problems, only the `title` tells which one is meant.
    pub fn identity(&self, title: &str) -> Identity {
        let site = self.site().unwrap_or_default();
        let path: Vec<&str> = self.path.iter().map(String::as_str).collect();
        let by_code = |code: &str, crate_name: Option<String>| Identity::Code {
            code: format!("{site}/{code}").to_lowercase(),
            crate_name: crate_name.map(|name| name.to_lowercase()),
        };
        let on_codeforces = |contest: &str, index: &str| {
            // During some rounds, the site links the first problem as number 0.
            let index = match index.trim_start_matches('0') {
                "" => index_in_title(title)
                    .filter(|index| index.starts_with(char::is_alphabetic))
                    .unwrap_or("A"),
                index => index,
            };
            // Without the dash, problems 92/11 and 921/1 would get the same name.
            let dash = if index.starts_with(char::is_alphabetic) { "" } else { "-" };
            by_code(&format!("{contest}/{index}"), Some(format!("cf{contest}{dash}{index}")))
        };
        match (site, &path[..]) {
            (
                "codeforces",
                ["problemsets", "acmsguru", "problem", _, number]
                | ["contest", "99999", "problem", number]
                | ["problemset", "problem", "99999", number],
            ) => by_code(number, Some(format!("acmsguru{number}"))),
            (
                "codeforces",
                [.., "contest" | "gym", contest, "problem", index]
                | ["problemset", "problem" | "gymProblem", contest, index],
            ) => on_codeforces(contest, index),
            ("codeforces", [.., "contest" | "gym", contest, "problems"]) => {
                match index_in_title(title) {
                    Some(index) => on_codeforces(contest, index),
                    None => self.page_on(site),
                }
            }
            ("atcoder", [.., "tasks", task]) => by_code(task, Some(task.replace(['_', '-'], ""))),
            ("projecteuler", [page]) if page.starts_with("problem=") => {
                by_code(page, Some(page.replace("problem=", "pe")))
            }
            ("jutge", ["problems", code, ..]) => {
                by_code(code.split('_').next().unwrap_or(code), None)
            }
            ("toki", ["contests", set, "problems", index] | ["problems", set, index]) => {
                by_code(&format!("{set}/{index}"), None)
            }
            ("vjudge", _) => self.page_on(site),
            (_, [.., "problem" | "problems" | "problems-old", code])
                if SITES_WITH_CODES.contains(&site) =>
            {
                by_code(code, None)
            }
            _ => self.page_on(&self.host.join(".")),
        }
    }

    fn page_on(&self, host: &str) -> Identity {
        Identity::Page {
            host: host.into(),
            path: self.path.clone(),
            parameters: self.parameters.clone(),
        }
    }
}

/// Returns the letter or number that a title starts with, such as `B1` in "B1. Stones".
pub fn index_in_title(title: &str) -> Option<&str> {
    let index = title.split_once(['.', ':', '-'])?.0.trim();
    let index = index.strip_prefix("Problem ").unwrap_or(index);
    let number = index.strip_prefix(|first: char| first.is_ascii_uppercase()).unwrap_or(index);
    (!index.is_empty() && number.chars().all(|digit| digit.is_ascii_digit())).then_some(index)
}

#[cfg(test)]
mod tests {
    use super::Address;

    /// The pages on a line are one problem's, and no two lines are.
    const PAGES: &str = "\
        codeforces.com/contest/1/problem/A http://codeforc.es/problemset/problem/1/a/ \
            m1.codeforces.com/contest/1/problems?locale=en#top codeforces.com/contest/1/problem/0
        codeforces.com/contest/92/problem/11
        codeforces.com/contest/921/problem/1 codeforces.com/problemset/problem/921/01
        codeforces.com/problemsets/acmsguru/problem/99999/100
        atcoder.jp/contests/x/tasks/x1_1a atcoder.jp/contests/y/tasks/x1_1a?lang=en
        atcoder.jp/contests/x/tasks/x11_a
        www.codechef.com/problems/ONE www.codechef.com/MAY/problems-old/ONE
        www.codechef.com/problems/TWO
        https://www.a.org/p?id=1&set=2 http://A.org/p/?set=2&lang=ja&id=1#top a.org/en/p?id=1&set=2
        a.org/p?id=2&set=2
        b.a.org/p?id=2&set=2
        vjudge.net/contest/1#problem/A vjudge.net.cn/contest/1/#problem/A
        vjudge.net/contest/1#problem/B";

    #[test]
    fn one_problem_has_one_identity_and_two_have_two() {
        let lines = PAGES.lines().enumerate();
        let pages: Vec<_> = lines
            .flat_map(|(line, urls)| urls.split_whitespace().map(move |url| (line, url)))
            .collect();
        let identity = |url| Address::parse(url).identity("A. Title");
        for (line, url) in &pages {
            for (other_line, other) in &pages {
                assert_eq!(identity(url) == identity(other), line == other_line, "{url} {other}");
            }
        }
    }
}
