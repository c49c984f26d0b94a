# Rules for the `semgrep` preset. They follow data through a script, which the built-in audit does not.
rules:
  - id: python-runs-fetched-or-decoded-code
    languages: [python]
    severity: ERROR
    message: Text that was downloaded or decoded is run as code.
    mode: taint
    pattern-sources:
      - pattern: requests.$CALL(...)
      - pattern: httpx.$CALL(...)
      - pattern: urllib.request.urlopen(...)
      - pattern: $SOCKET.recv(...)
      - pattern: base64.$CALL(...)
      - pattern: bytes.fromhex(...)
      - pattern: zlib.decompress(...)
    pattern-sinks:
      - pattern: exec(...)
      - pattern: eval(...)
      - pattern: os.system(...)
      - pattern: os.popen(...)
      - pattern: pickle.loads(...)
      - pattern: marshal.loads(...)
      - pattern: subprocess.$CALL(..., shell=True, ...)

  - id: python-sends-credentials
    languages: [python]
    severity: ERROR
    message: The whole environment, or a credentials file, is sent over the network.
    mode: taint
    pattern-sources:
      - pattern: dict(os.environ)
      - pattern: os.environ.items()
      - pattern: os.environ.copy()
      - pattern: '"=~/.*\.(ssh|aws|gnupg|kube|netrc|npmrc|git-credentials)(\/.*)?$/"'
    pattern-sinks:
      - pattern: requests.$CALL(...)
      - pattern: httpx.$CALL(...)
      - pattern: urllib.request.$CALL(...)
      - pattern: $SOCKET.sendall(...)

  - id: python-input-reaches-a-shell
    languages: [python]
    severity: WARNING
    message: An argument of the script becomes part of a shell command.
    mode: taint
    pattern-sources:
      - pattern: sys.argv
      - pattern: $PARSER.parse_args(...)
    pattern-sanitizers:
      - pattern: shlex.quote(...)
    pattern-sinks:
      - pattern: os.system(...)
      - pattern: os.popen(...)
      - pattern: subprocess.$CALL(..., shell=True, ...)

  - id: script-runs-fetched-or-decoded-code
    languages: [javascript, typescript]
    severity: ERROR
    message: Text that was downloaded or decoded is run as code.
    mode: taint
    pattern-sources:
      - pattern: fetch(...)
      - pattern: axios.$CALL(...)
      - pattern: atob(...)
      - pattern: Buffer.from($TEXT, "base64")
    pattern-sinks:
      - pattern: eval(...)
      - pattern: new Function(...)
      - pattern: $CHILD.execSync(...)
      - pattern: execSync(...)
      - pattern: $VM.runInThisContext(...)

  - id: script-sends-credentials
    languages: [javascript, typescript]
    severity: ERROR
    message: The whole environment, or a credentials file, is sent over the network.
    mode: taint
    pattern-sources:
      - pattern: JSON.stringify(process.env)
      - pattern: Object.entries(process.env)
      - pattern: '"=~/.*\.(ssh|aws|gnupg|kube|netrc|npmrc|git-credentials)(\/.*)?$/"'
    pattern-sinks:
      - pattern: fetch(...)
      - pattern: axios.$CALL(...)
