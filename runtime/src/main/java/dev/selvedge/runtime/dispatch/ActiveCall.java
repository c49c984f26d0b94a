package dev.selvedge.runtime.dispatch;

import dev.selvedge.api.Call;
import dev.selvedge.api.Caller;
import dev.selvedge.api.Person;
import dev.selvedge.api.Progress;
import dev.selvedge.api.Setting;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A call between its arrival and its event. */
final class ActiveCall implements Call {
  private final String requestId = ErrorDocument.newRequestId();
  private final Caller caller;
  private final Progress progress;
  private final Person person;
  private final Quotas quotas;
  private volatile @Nullable Record facts;
  private boolean relayed;

  ActiveCall(Caller caller, Progress progress, Person person, Quotas quotas) {
    this.quotas = quotas;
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
  public boolean spend(Setting<Integer> allowance) {
    return quotas.spend(caller, allowance);
  }

  @Override
  public <T> T metered(Supplier<T> work) {
    return quotas.metered(caller, work);
  }

  @Override
  public void describeEvent(Record facts) {
    this.facts = facts;
  }

  /** Notes that a team server does the work, and keeps the event. */
  void markRelayed() {
    relayed = true;
  }

  boolean isRelayed() {
    return relayed;
  }

  Optional<Record> facts() {
    return Optional.ofNullable(facts);
  }
}
