package dev.selvedge.apps.run;

import dev.selvedge.apps.config.AppConfig;
import dev.selvedge.apps.store.Application;
import dev.selvedge.apps.store.ReleaseProblem;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A runtime. It starts and stops workloads; health and rollback are the supervisor's business. */
public interface Runner {
  /** A release, with every variable that it is to be given. */
  record Launch(Application application, Map<String, String> variables) {
    @Override
    public String toString() {
      return application.config().name();
    }
  }

  /**
   * One copy of a workload.
   *
   * @param id changes whenever it is started anew
   * @param exitStatus how it last ended, if it has
   * @param trouble what the runtime knows to be wrong with it
   * @param standIn whether it serves only while the others are replaced
   */
  record Instance(
      String id,
      String device,
      boolean current,
      Phase phase,
      @Nullable String address,
      @Nullable Long pid,
      int restarts,
      @Nullable Integer exitStatus,
      @Nullable ReleaseProblem trouble,
      boolean standIn) {}

  /** Where a copy is in its life. */
  enum Phase {
    STARTING,
    RUNNING,
    /** It has exited, and is waiting to be started again. */
    WAITING,
    ENDED
  }

  /** A machine that can run workloads. */
  record Device(
      String id,
      String name,
      AppConfig.RunsOn type,
      String status,
      @Nullable Instant lastSeen,
      @Nullable String agentVersion) {}

  /** The end of one log. {@code end} is where to read on from, if the runtime can say. */
  record Output(String device, String stream, String text, @Nullable Long end) {}

  /**
   * Takes one step towards the release, and is called again and again. If the release cannot start,
   * it leaves what is running alone and says why.
   */
  Optional<ReleaseProblem> converge(Application application, Supplier<Launch> launch);

  /** The name of a stand-in's log. */
  String STAND_IN = "stand-in";

  /**
   * Whether a copy of this release can run at another address while the one before it still does.
   */
  default boolean canOverlap(Application application) {
    return false;
  }

  /** Starts such a copy, once. */
  default Optional<ReleaseProblem> startStandIn(Launch launch) {
    return Optional.empty();
  }

  default void stopStandIn(Application application, Instance instance) {}

  /** The folders of code that its processes have, of any release. */
  default Set<String> foldersInUse(long application) {
    return Set.of();
  }

  List<Instance> instances(Application application);

  /** Stops a copy that has stopped answering, so that it is started again. */
  void restart(Application application, Instance instance);

  /** Stops and forgets the workloads of every application but these. */
  void retainOnly(Set<Long> applications);

  /** About the last {@code lines} of each log, or what follows the ends given in {@code after}. */
  List<Output> logs(Application application, int lines, Map<String, Long> after);

  List<Device> devices();
}
