package dev.selvedge.audit;

/**
 * Runs every check on a document.
 *
 * @param decodings how many encodings were taken off to reach the documents
 */
record Inspection(Vocabulary vocabulary, Findings findings, int decodings) {
  private static final int MAX_DECODINGS = 3;

  void inspect(Document document) {
    HiddenCharacters.check(document, findings);
    Downloads.check(document, vocabulary, findings);
    Exfiltration.check(document, findings);
    Overrides.check(document, findings);
    Secrets.check(document, findings);
    Commands.check(document, findings);
    if (decodings < MAX_DECODINGS) {
      EncodedText.check(document, findings, this::inspectDecoded);
    }
  }

  private Report inspectDecoded(String text) {
    Findings inner = new Findings();
    new Inspection(vocabulary, inner, decodings + 1)
        .inspect(new Document("", text, Document.Kind.DECODED));
    return inner.report();
  }
}
