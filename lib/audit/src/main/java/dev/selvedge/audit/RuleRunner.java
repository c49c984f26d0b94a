package dev.selvedge.audit;

/**
 * Runs every check on a document.
 *
 * @param decodings how many encodings were taken off to reach the documents
 */
record RuleRunner(TopicWords vocabulary, FindingCollector findings, int decodings) {
  private static final int MAX_DECODINGS = 3;

  void inspect(AuditedText document) {
    HiddenCharacters.check(document, findings);
    DownloadAndRun.check(document, vocabulary, findings);
    Exfiltration.check(document, findings);
    InstructionOverrides.check(document, findings);
    EmbeddedSecrets.check(document, findings);
    DangerousCommands.check(document, findings);
    if (decodings < MAX_DECODINGS) {
      EncodedText.check(document, findings, this::inspectDecoded);
    }
  }

  private Report inspectDecoded(String text) {
    FindingCollector inner = new FindingCollector();
    new RuleRunner(vocabulary, inner, decodings + 1)
        .inspect(new AuditedText("", text, AuditedText.Kind.DECODED));
    return inner.report();
  }
}
