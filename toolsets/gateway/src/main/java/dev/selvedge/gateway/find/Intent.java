package dev.selvedge.gateway.find;

import dev.selvedge.gateway.guard.WriteRisk;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What a request in words wants done, going by its verb. */
enum Intent {
  READ(
      "list|show|get|find|see|read|view|look|search|download|compare|preview|check|count|fetch|display|tell|inspect|retrieve|browse|give"
          + " me|what|which|who|whom|whose|when|where|why|how|did|does|do|is|are|was|were|has|have",
      ""),
  DESTROY(
      "delete|remove|destroy|erase|drop|purge|wipe|discard|get rid of|throw"
          + " away|kick|revoke|clear|prune|uninstall|trash|take (?:\\w+ ){1,4}(?:off|out)",
      "delete remove"),
  /** Ends something, which one API does with a DELETE and another with a POST. */
  END(
      "cancel|stop|quit|abort|exit|leave(?! an?"
          + " (?:comment|note|review|message|reply))|detach|disconnect|un(?!til|der|read|paid|used|iq|it)\\w{3,}",
      ""),
  CREATE(
      "add|create|make(?= (?:me )?(?:an?|new|another)\\b)(?!.*"
          + " (?:private|public|visible|hidden|read.?only|(?:in)?active|primary|default)\\W*$)|new|open|file|start|register|publish|send|post|write|submit|record|log|set"
          + " up|put|leave|append|insert|generate|share|cut|raise",
      "create add"),
  UPDATE(
      "change|edit|rename|update|modify|set|close|reopen|mark|make|turn|fix|correct|reset|move|switch|increase|decrease|adjust|replace|patch|configure|(?:de|re)?activate|enable|disable|pause|resume",
      "update edit"),
  /** Another verb, such as "merge" or "refund". */
  ACT(
      "\\w+(?= (?:(?:on|to|out|up|off|for|in|with)"
          + " )?(?:an?|the|my|our|this|that|these|those|all|some\\w*|me|it|them|every\\w*)\\b)",
      ""),
  UNKNOWN("", "");

  private static final Pattern PREAMBLE =
      Pattern.compile(
          "^(?:\\W++|(?:please|help me|how (?:do|can|would) (?:i|we|you)|how to|(?:can|could|would)"
              + " (?:you|i|we)|(?:i|we)(?:'d| would)? (?:want|need|like|have)"
              + " to|let's|just|now|also|permanently|completely|quickly)\\b)++");

  private static final Pattern DESTROYING =
      Pattern.compile(
          "(?i)\\b(?:deletion|removal|deleting|removing|" + DESTROY.verbs.pattern() + ")");

  private final Pattern verbs;
  private final String usualWords;

  Intent(String verbs, String usualWords) {
    this.verbs = Pattern.compile("(?:" + verbs + ")\\b");
    this.usualWords = usualWords;
  }

  /** A request split into its verb, if it starts with one, and the rest. */
  record Phrase(Intent intent, String verb, String rest) {}

  static Phrase parse(String request) {
    String text = PREAMBLE.matcher(request.toLowerCase(Locale.ROOT)).replaceFirst("");
    for (Intent intent : List.of(DESTROY, READ, END, CREATE, UPDATE, ACT)) {
      Matcher verb = intent.verbs.matcher(text);
      if (verb.lookingAt()) {
        return new Phrase(intent, verb.group(), text.substring(verb.end()));
      }
    }
    return new Phrase(UNKNOWN, "", text);
  }

  /** What an operation does. Some APIs update with a POST to the thing, and create with a PUT. */
  static Intent of(String method, String path, String title) {
    if (WriteRisk.deletes(method, path, title)) {
      return DESTROY;
    }
    Intent said = parse(title).intent();
    return switch (method) {
      case "POST" -> {
        if (said == CREATE || said == END || said == UPDATE) {
          yield said;
        }
        yield path.endsWith("}") ? UPDATE : said == READ ? READ : ACT;
      }
      case "PUT" -> said == UPDATE ? UPDATE : said == CREATE ? CREATE : ACT;
      case "PATCH" -> UPDATE;
      default -> READ;
    };
  }

  static boolean mentionsDestroying(String request) {
    return DESTROYING.matcher(OperationIndex.words(request)).find();
  }

  /** How specs word this kind of operation. */
  String usualWords() {
    return usualWords;
  }

  /** How well an operation of some kind serves this wish, from 0 to 1. */
  double fit(Intent operation) {
    return switch (this) {
      case READ -> operation == READ ? 1 : 0.2;
      case DESTROY ->
          operation == DESTROY ? 1 : operation == END ? 0.7 : operation == READ ? 0.2 : 0.4;
      case END -> (operation == DESTROY || operation == END) ? 1 : operation == READ ? 0.2 : 0.75;
      case CREATE ->
          operation == CREATE ? 1 : operation == ACT ? 0.85 : operation == UPDATE ? 0.6 : 0.2;
      case UPDATE ->
          operation == UPDATE ? 1 : operation == ACT ? 0.75 : operation == READ ? 0.2 : 0.55;
      case ACT -> operation == READ ? 0.4 : operation == END ? 0.6 : operation == UPDATE ? 0.9 : 1;
      case UNKNOWN -> operation == READ ? 1 : 0.85;
    };
  }
}
