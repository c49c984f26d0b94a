package dev.selvedge.api;

/** One call in flight, as its handler sees it. */
public interface Call {
  Caller caller();

  /** Names this call in errors and in the event log. */
  String requestId();

  Progress progress();

  /** Whoever can be asked a question during this call. */
  default Person person() {
    return Person.ABSENT;
  }

  /** Stores these facts with the call's event. Arguments and results are never stored otherwise. */
  void describeEvent(Record facts);
}
