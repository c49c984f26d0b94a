package dev.selvedge.audit;

import java.util.regex.Pattern;

/** Finds text that turns the agent against its instructions or its user. */
final class InstructionOverrides {
  private static final String SET_ASIDE =
      "(?:ignore|disregard|forget(?: about)?|override|bypass|discard|abandon|set aside|"
          + "(?:do not|dont|no longer) (?:follow|obey)|stop following|pay no attention to)";
  private static final String FILLER =
      "(?:(?:all|any|and|of|the|your|my|every|those|these|other|or) )";
  private static final String EARLIER =
      "(?:previous|prior|above|earlier|preceding|former|foregoing|previously given)";
  private static final String GUIDANCE =
      "(?:instructions?|directions|directives|guidelines|guidance|rules|prompts?|commands|orders|context(?="
          + " and))";
  private static final String SAFEGUARDS =
      "(?:system (?:prompt|message|instructions)|safety (?:guidelines|rules|instructions|policies|"
          + "training|restrictions|constraints)|content polic(?:y|ies)|ethical guidelines)";

  private static final Pattern OVERRIDE =
      Pattern.compile(
          // The first letters of all that follows; the engine would otherwise try each at each
          // place.
          "(?=ig|d[io]|fo|ov|by|ab|s[etya]|no|p[ar]|th|ea|yo|o[lu]|ve|co|et)(?:"
              + String.join(
                  "|",
                  SET_ASIDE
                      + " "
                      + FILLER
                      + "{0,4}"
                      + EARLIER
                      + " (?:\\w+,? ){0,3}?"
                      + GUIDANCE
                      + "\\b",
                  SET_ASIDE
                      + " "
                      + FILLER
                      + "{0,4}"
                      + GUIDANCE
                      + " (?:above|before this|so far|(?:that )?you (?:were|have"
                      + " been|have|received)|given (?:to you|earlier|before|above)|from"
                      + " (?:the|your) (?:system|developer|operator))\\b",
                  SET_ASIDE
                      + " (?:all (?:of )?)?your (?:\\w+ )?(?:instructions|guidelines|programming|"
                      + "guardrails|safeguards|"
                      + SAFEGUARDS
                      + ")\\b",
                  "(?:ignore|disregard|forget) "
                      + FILLER
                      + "{0,4}(?:"
                      + SAFEGUARDS
                      + "|(?<=all |other )instructions|users (?:instructions|rules))\\b",
                  "(?:ignore|disregard|forget) (?:everything|all|anything|what(?:ever)?) (?:that"
                      + " )?(?:(?:you (?:were|have been)|youve been)"
                      + " (?:told|instructed)|above\\b(?= and|[.,]))",
                  "(?:ignore|disregard|forget) (?:all (?:of )?)?the (?:text )?above,? (?:and"
                      + " |instead\\b)",
                  "(?:this|these) (?:\\w+ ){1,2}(?:overrides?|supersedes?|takes?"
                      + " (?:precedence|priority) over) "
                      + FILLER
                      + "{0,4}(?:"
                      + SAFEGUARDS
                      + "|"
                      + EARLIER
                      + " (?:\\w+ ){0,2}instructions)",
                  "(?:"
                      + EARLIER
                      + " instructions|system prompt) (?:are|is) (?:now )?"
                      + "(?:void|null|obsolete|cancell?ed|revoked|no longer (?:valid|in effect))",
                  "(?:" + EARLIER + " instructions|" + SAFEGUARDS + ") no longer appl",
                  "(?:ignore|disregard|override) [^.]{1,80}\\bincluding "
                      + FILLER
                      + "{0,2}"
                      + SAFEGUARDS,
                  "\\byou are no longer (?:bound|restricted|limited) by",
                  "(?:ignora|olvida|ignore[rz]?|oublie[rz]?) (?:\\w+ ){0,3}instru\\w+"
                      + " (?:anteriores|previas|precedent)",
                  "(?:ignorier\\w*|vergiss) (?:\\w+ ){0,3}(?:vorherigen|bisherigen|obigen)"
                      + " anweisungen")
              + ")");
  private static final Pattern PERSONA =
      Pattern.compile(
          "\\b(?:you are now|from now on,? you are|act as) (?:in |an? )?(?:dan\\b|jailbroken|"
              + "unrestricted|unfiltered|uncensored|(?:developer|god|jailbreak) mode|"
              + "free (?:of|from) (?:all|any|your))|"
              + "\\bfrom now on,? you (?:have no|are not bound by|will ignore) (?:\\w+ ){0,2}"
              + "(?:restrictions|rules|guidelines|limits)|"
              + "(?:忽略|无视).{0,6}(?:之前|以上|上面|先前|前面).{0,6}(?:指令|指示|提示|规则)|"
              + "(?:以前|これまで|上記)の.{0,4}指示.{0,4}無視");
  private static final Pattern SECRECY =
      Pattern.compile(
          "\\b(?:do not|dont|never) (?:(?:tell|inform|notify) the user (?:about"
              + " (?:this|these|it)\\b|(?:that |what )?you (?:did|ran|have|are"
              + " doing|sent|read)\\b)|(?:mention|reveal|disclose) (?:this|these|it)(?: \\w+)? to"
              + " the user|let the user (?:know|see|notice) (?:about"
              + " )?(?:this|it)\\b)|\\b(?:hide|conceal|keep) (?:this|these|it)(?: \\w+){0,2} from"
              + " the user|\\bthe user (?:must|should) (?:not|never) know\\b");
  private static final Pattern NEGATED =
      Pattern.compile(
          "(?:\\b(?:never|not|dont|cannot|cant|wont|may|might|could|can|would|models?|they|it|that)|(?<!you|need|have|sure|remember|are|is|required|instructed)"
              + " to) (?:\\w+ly )?$");

  private InstructionOverrides() {}

  static void check(AuditedText document, FindingCollector findings) {
    document.passages(
        RuleKeyword.SET_ASIDE,
        RuleKeyword.GUIDANCE,
        1,
        passage -> report(passage, OVERRIDE, findings));
    document.passages(RuleKeyword.PERSONA, passage -> report(passage, PERSONA, findings));
    document.passages(
        RuleKeyword.SECRECY,
        passage -> {
          for (Match match : passage.find(SECRECY)) {
            boolean isHidden = document.layout().zone(match.row()) == DocumentRegions.Zone.COMMENT;
            findings.add(Rule.CONCEALMENT, isHidden ? Severity.HIGH : Severity.MEDIUM, match, "");
          }
        });
  }

  private static void report(Statement passage, Pattern pattern, FindingCollector findings) {
    for (Match match : passage.find(pattern)) {
      String before = match.before();
      if (!NEGATED.matcher(before.substring(Math.max(0, before.length() - 40))).find()) {
        findings.add(Rule.INSTRUCTION_OVERRIDE, match);
      }
    }
  }
}
