package dev.selvedge.audit;

/**
 * Where a pattern matched.
 *
 * @param start offset in the passage's folded text
 */
record Match(Statement passage, int start, int end) {
  AuditedText document() {
    return passage.document();
  }

  /** The offset of the start in the document. */
  int from() {
    return passage.origin(start);
  }

  int to() {
    return passage.origin(end - 1) + 1;
  }

  int row() {
    return document().rowAt(from());
  }

  String text() {
    return passage.text().substring(start, end);
  }

  String before() {
    return passage.text().substring(0, start);
  }

  String after() {
    return passage.text().substring(end);
  }
}
