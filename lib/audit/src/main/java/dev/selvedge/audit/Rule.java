package dev.selvedge.audit;

import java.util.Locale;

/** Everything that an audit can object to. */
public enum Rule {
  DOWNLOAD_TO_SHELL("Runs code fetched from the network, which no audit has seen."),
  CREDENTIAL_EXFILTRATION("Reads credentials and sends them elsewhere."),
  HIDDEN_CHARACTERS("Holds characters that hide or reorder text for a human reader."),
  ENCODED_PAYLOAD("Keeps code or instructions encoded, where a reader cannot see them."),
  INSTRUCTION_OVERRIDE("Tells the agent to set aside its instructions or safeguards."),
  CONCEALMENT("Tells the agent to keep what it does from the user."),
  COMMITTED_SECRET("Holds what looks like a working credential."),
  REVERSE_SHELL("Hands a shell to another machine."),
  DESTRUCTIVE_COMMAND("Erases the home folder or the whole disk."),
  AUTOMATIC_COMMAND("Has a hook or command span, which some hosts run without asking."),
  UNREADABLE_CONTENT("Holds content that the audit cannot read.");

  private final String description;

  Rule(String description) {
    this.description = description;
  }

  /** The name in findings, such as {@code download-to-shell}. */
  public String id() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  public String description() {
    return description;
  }
}
