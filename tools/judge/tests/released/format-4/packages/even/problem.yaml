name: Even
limits:
  memory: 128
