package dev.selvedge.audit;

/** Pieces of patterns, over folded text, for the ways that text is handed to an interpreter. */
final class InterpreterPatterns {
  static final String SHELL = "(?:(?:ba|z|da|k|c|tc|a|fi)?sh|pwsh|powershell|\\$\\{?shell\\}?)";
  static final String INTERPRETER = "(?:python[\\d.]{0,4}|perl|ruby|node|php|osascript)";

  /** Wrappers and folders in front of a program's name. */
  private static final String PREFIX =
      "(?:(?:(?:/usr)?(?:/bin/)?(?:sudo|doas|env|exec|command|nohup|busybox|xargs|time)"
          + "(?: -u \\w+| -[\\w-]+){0,3}|\\w{1,40}=\\S{0,100}+) ){0,6}(?:/[\\w/]{1,30}/)?";

  /** A pipe into something that runs what it reads. */
  static final String PIPED =
      "(?<!\\|)\\|&? ?\\(?"
          + PREFIX
          + "(?:"
          + SHELL
          + "(?:\\.exe)?(?![\\w/=-]|\\.\\w| [\\w./-]{1,60}\\.(?:sh|ps1)\\b)|"
          + INTERPRETER
          + "(?= ?(?:$|[;&)`#>,}]|\\. | -(?: |$|[`;)])| /dev/stdin))|"
          + INTERPRETER
          + " -[ce] [^|]{0,60}\\b(?:exec|eval)\\(|"
          + "(?:iex|invoke-expression)\\b|(?:source|\\.) /dev/stdin)";

  /** Something that runs the output of the command that follows. */
  static final String SUBSTITUTED =
      "(?:(?<![\\w.-])(?:"
          + SHELL
          + "|"
          + INTERPRETER
          + ")(?: -\\w{1,8}){0,3} (?:(?<=-\\w{0,7}[ce] )(?:\\$\\(|`)|(?:< ?)?<\\(|<<< ?\\$\\()|"
          + "\\beval (?:\\$\\(|`)|(?:\\bsource|(?<![^\\s`])\\.) <\\() ?";

  /** A call that runs the string it is given. */
  static final String EVALUATED =
      "(?=[enois.])(?:(?<![\\w.])(?:exec|eval|execsync|new"
          + " function)\\(|\\bos\\.(?:system|popen)\\(|\\.execsync\\(|\\b(?:iex|invoke-expression)"
          + " ?[($&]|scriptblock\\]::create\\()";

  private InterpreterPatterns() {}
}
