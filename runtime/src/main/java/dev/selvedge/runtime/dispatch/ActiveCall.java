package dev.selvedge.runtime.dispatch;

import dev.selvedge.api.Call;
import dev.selvedge.api.Caller;
import dev.selvedge.api.Person;
import dev.selvedge.api.Progress;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A call between its arrival and its event. */
final class ActiveCall implements Call {
  private final String requestId = ErrorDocument.newRequestId();
  private final Caller caller;
  private final Progress progress;
  private final Person person;
  private volatile @Nullable Record facts;

  ActiveCall(Caller caller, Progress progress, Person person) {
    this.person = person;
    this.caller = caller;
    this.progress = progress;
  }

  @Override
  public Caller caller() {
    return caller;
  }

  @Override
  public String requestId() {
    return requestId;
  }

  @Override
  public Progress progress() {
    return progress;
  }

  @Override
  public Person person() {
    return person;
  }

  @Override
  public void describeEvent(Record facts) {
    this.facts = facts;
  }

  Optional<Record> facts() {
    return Optional.ofNullable(facts);
  }
}
