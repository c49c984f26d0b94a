package dev.selvedge.workspace.read;

/**
 * Text that runs a check as it is read, so that a pattern that backtracks for ever can be stopped.
 */
final class InterruptibleText implements CharSequence {
  private final String text;
  private final Runnable check;
  private int reads;

  InterruptibleText(String text, Runnable check) {
    this.text = text;
    this.check = check;
  }

  @Override
  public char charAt(int index) {
    if ((++reads & 0xFFFF) == 0) {
      check.run();
    }
    return text.charAt(index);
  }

  @Override
  public int length() {
    return text.length();
  }

  @Override
  public CharSequence subSequence(int start, int end) {
    return text.subSequence(start, end);
  }

  @Override
  public String toString() {
    return text;
  }
}
