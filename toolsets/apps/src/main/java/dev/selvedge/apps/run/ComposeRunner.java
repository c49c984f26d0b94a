package dev.selvedge.apps.run;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.apps.code.ComposeFields;
import dev.selvedge.apps.code.ContainerEngine;
import dev.selvedge.apps.code.ReleaseFolders;
import dev.selvedge.apps.config.AppConfig;
import dev.selvedge.apps.run.Runner.Instance;
import dev.selvedge.apps.run.Runner.Phase;
import dev.selvedge.apps.store.Application;
import dev.selvedge.apps.store.Applications;
import dev.selvedge.apps.store.Code;
import dev.selvedge.apps.store.Release;
import dev.selvedge.apps.store.ReleaseProblem;
import dev.selvedge.apps.store.ReleaseProblem.Cause;
import dev.selvedge.formats.file.Sha256;
import dev.selvedge.formats.time.Elapsed;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Has Compose run an application's stack, which counts as one copy. Its stand-in is a second
 * project with only the routed service, on the first one's networks and volumes.
 */
public final class ComposeRunner implements Runner {
  private static final String SUFFIX = "-next";
  private static final Duration BETWEEN_TRIES = Duration.ofSeconds(15);

  /** Asking the engine takes two processes, so a stack that is whole is asked about less often. */
  private static final Duration FRESH_IF_WHOLE = Duration.ofSeconds(3);

  private static final Duration FRESH_OTHERWISE = Duration.ofMillis(500);

  private record Seen(Instant until, List<ComposeProject.Container> containers) {}

  private record Tried(long launch, Instant at, Optional<ReleaseProblem> problem) {}

  private final ToolsetContext context;
  private final Map<Path, Seen> seen = new ConcurrentHashMap<>();
  private final Map<Long, Tried> tried = new ConcurrentHashMap<>();

  ComposeRunner(ToolsetContext context) {
    this.context = context;
  }

  @Override
  public Optional<ReleaseProblem> converge(Application application, Supplier<Launch> launch) {
    ComposeProject project = project(application.id(), false);
    if (application.wantedCopies() == 0) {
      stop(project, application.config().timeToStop());
      return Optional.empty();
    }
    long wanted = application.release().launch();
    boolean isUp = project.state().filter(state -> state.launch() == wanted).isPresent();
    if (isUp && (isWhole(containers(project)) || !application.config().restartsAfter(1))) {
      return Optional.empty();
    }
    Tried last = tried.get(application.id());
    if (last != null
        && last.launch() == wanted
        && (isUp || last.problem().isPresent())
        && Elapsed.isUnder(BETWEEN_TRIES, last.at(), Elapsed.steadyNow())) {
      return last.problem();
    }
    ObjectNode stack = new StackFile(context, launch.get().application()).whole();
    ComposeProject.State changing = state(application, "", 0, project);
    Optional<ReleaseProblem> problem =
        attempt(
            application,
            project,
            () -> {
              project.write(stack, changing);
              boolean restartsAll =
                  !isUp
                      && application.release().story().kind() == Release.Kind.REDEPLOY
                      && changing.service() == null;
              project.replace(stack, application.config().timeToStop(), restartsAll);
              project.save(state(application, "", wanted, null));
            });
    tried.put(application.id(), new Tried(wanted, Elapsed.steadyNow(), problem));
    return problem;
  }

  @Override
  public boolean canOverlap(Application application) {
    Code.Stack stack = described(application);
    if (stack.service() == null) {
      return false;
    }
    JsonNode service = folders(application).stackOf(stack).path("services").path(stack.service());
    // A second project would get an empty volume in place of one that has no name.
    return !service.has("network_mode")
        && service.path("volumes").valueStream().noneMatch(ComposeFields::isUnnamedVolume);
  }

  @Override
  public Optional<ReleaseProblem> startStandIn(Launch launch) {
    Application application = launch.application();
    ComposeProject main = project(application.id(), false);
    ComposeProject standIn = project(application.id(), true);
    StackFile file = new StackFile(context, application);
    ObjectNode stack = file.whole();
    return attempt(
        application,
        standIn,
        () -> {
          standIn.remove(Duration.ZERO);
          ComposeProject.State running = main.state().orElseThrow();
          main.write(stack, running);
          // If a job fails, the rollback must put the earlier one back at once.
          seen.remove(main.folder());
          tried.remove(application.id());
          main.prepare(stack);
          file.reduceToStandIn(stack, SUFFIX);
          standIn.write(stack, state(application, SUFFIX, application.release().launch(), null));
          standIn.up(stack, "start the new copy", List.of());
        });
  }

  @Override
  public void stopStandIn(Application application, Instance instance) {
    ComposeProject standIn = project(application.id(), true);
    standIn.remove(application.config().timeToStop());
    seen.remove(standIn.folder());
  }

  private Optional<ReleaseProblem> attempt(
      Application application, ComposeProject project, Runnable change) {
    try {
      change.run();
      return Optional.empty();
    } catch (ToolError e) {
      if (e.code() != ErrorCode.CONFLICT) {
        throw e;
      }
      String said = new Applications(context).maskFor(application.id()).apply(e.getMessage());
      List<String> lines = said.lines().toList();
      return Optional.of(
          new ReleaseProblem(
              Diagnosis.isPortInUse(said)
                  ? Cause.PORT_TAKEN
                  : said.startsWith("The service ") ? Cause.CRASH_LOOP : Cause.INVALID,
              lines.getFirst().replaceFirst(":$", "."),
              lines.subList(1, lines.size())));
    } finally {
      seen.remove(project.folder());
    }
  }

  /** While a project changes, it may still have the folders that it had {@code before}. */
  private static ComposeProject.State state(
      Application application, String suffix, long launch, @Nullable ComposeProject before) {
    Code.Stack stack = described(application);
    Stream<String> earlier =
        Optional.ofNullable(before).flatMap(ComposeProject::state).stream()
            .flatMap(state -> state.folders().stream());
    return new ComposeProject.State(
        application.location().storage() + suffix,
        launch,
        stack.service() == null ? null : stack.service() + suffix,
        stack.port(),
        Stream.concat(
                earlier, requireNonNull(application.release().code()).trees().keySet().stream())
            .distinct()
            .toList());
  }

  @Override
  public List<Instance> instances(Application application) {
    return Stream.of(false, true)
        .flatMap(standIn -> instance(application, standIn).stream())
        .toList();
  }

  private Optional<Instance> instance(Application application, boolean standIn) {
    ComposeProject project = project(application.id(), standIn);
    return project
        .state()
        .flatMap(
            state -> {
              List<ComposeProject.Container> all = containers(project);
              boolean current = state.launch() == application.release().launch();
              boolean runs = all.stream().anyMatch(ComposeProject.Container::isRunning);
              if (!current && !runs && !standIn) {
                return Optional.empty();
              }
              Optional<ComposeProject.Container> down =
                  all.stream()
                      .filter(
                          each ->
                              each.isUnhealthy()
                                  || (!each.isRunning()
                                      && (!each.isDone()
                                          || each.service().equals(state.service()))))
                      .findFirst();
              Optional<String> address =
                  all.stream()
                      .filter(each -> each.isRunning() && each.service().equals(state.service()))
                      .findFirst()
                      .flatMap(each -> each.address(requireNonNullElse(state.port(), 0)));
              Phase phase =
                  runs && (down.isEmpty() || !current)
                      ? Phase.RUNNING
                      : standIn || (down.isEmpty() && !all.isEmpty()) ? Phase.ENDED : Phase.WAITING;
              // A service that its own policy restarts may only be waiting for another.
              Optional<ReleaseProblem> trouble =
                  down.filter(each -> each.restarts() == 0)
                      .map(
                          each ->
                              new ReleaseProblem(
                                  Cause.CRASH_LOOP,
                                  "The service "
                                      + each.service().replaceFirst(SUFFIX + "$", "")
                                      + each.fault()
                                      + ". Its last log lines may say why.",
                                  new Applications(context)
                                      .maskFor(application.id())
                                      .apply(project.logsOf(each, Diagnosis.LOG_LINES))
                                      .lines()
                                      .toList()));
              return Optional.of(
                  new Instance(
                      Sha256.of(
                          all.stream().map(ComposeProject.Container::start).collect(joining())),
                      LocalRunner.DEVICE,
                      current,
                      phase,
                      address.orElse(null),
                      null,
                      0,
                      down.map(ComposeProject.Container::exitStatus).orElse(0),
                      trouble.orElse(null),
                      standIn));
            });
  }

  private List<ComposeProject.Container> containers(ComposeProject project) {
    Seen last = seen.get(project.folder());
    if (last == null || Elapsed.steadyNow().isAfter(last.until())) {
      List<ComposeProject.Container> now = project.containers();
      boolean settled = last != null && isWhole(now) && isWhole(last.containers());
      last = new Seen(Elapsed.steadyNow().plus(settled ? FRESH_IF_WHOLE : FRESH_OTHERWISE), now);
      seen.put(project.folder(), last);
    }
    return last.containers();
  }

  private static boolean isWhole(List<ComposeProject.Container> containers) {
    return !containers.isEmpty()
        && containers.stream().allMatch(each -> each.isRunning() || each.isDone());
  }

  @Override
  public void restart(Application application, Instance instance) {
    ComposeProject project = project(application.id(), false);
    String service = described(application).service();
    project.containers().stream()
        .filter(each -> each.service().equals(service))
        .forEach(each -> project.engine().ask("restart", each.id()));
    seen.remove(project.folder());
  }

  @Override
  public Set<String> foldersInUse(long application) {
    return projects()
        .filter(project -> idOf(project) == application)
        .flatMap(project -> project.state().stream())
        .flatMap(state -> state.folders().stream())
        .collect(Collectors.toSet());
  }

  public boolean has(long application) {
    return Files.exists(root().resolve(String.valueOf(application)));
  }

  @Override
  public void retainOnly(Set<Long> applications) {
    projects()
        .filter(project -> !applications.contains(idOf(project)))
        .forEach(project -> project.remove(AppConfig.USUAL_TIME_TO_STOP));
  }

  void remove(Application application) {
    projects()
        .filter(project -> idOf(project) == application.id())
        .forEach(project -> project.remove(application.config().timeToStop()));
  }

  /** Stops every stack, and says how many were running. */
  public int stopAll(Function<Long, Duration> graceOf) {
    return projects()
        .mapToInt(project -> stop(project, graceOf.apply(idOf(project))) ? 1 : 0)
        .sum();
  }

  private boolean stop(ComposeProject project, Duration grace) {
    Optional<ComposeProject.State> running =
        project
            .state()
            .filter(
                state ->
                    state.launch() != 0
                        || containers(project).stream()
                            .anyMatch(ComposeProject.Container::isRunning));
    running.ifPresent(
        state -> {
          project.stop(grace);
          project.save(
              new ComposeProject.State(
                  state.name(), 0, state.service(), state.port(), state.folders()));
          seen.remove(project.folder());
        });
    return running.isPresent();
  }

  @Override
  public List<Output> logs(Application application, int lines, Map<String, Long> after) {
    return Stream.of(false, true)
        .map(standIn -> project(application.id(), standIn))
        .flatMap(
            project ->
                project.containers().stream()
                    .map(
                        each -> {
                          String stream = each.service().endsWith(SUFFIX) ? STAND_IN : each.name();
                          return project.outputOf(each, stream, lines, after.get(stream));
                        }))
        .toList();
  }

  @Override
  public List<Device> devices() {
    return List.of();
  }

  /** Stand-ins come first, since they use the others' networks. */
  private Stream<ComposeProject> projects() {
    return Stream.of(requireNonNullElse(root().toFile().list(), new String[0]))
        .sorted(Comparator.reverseOrder())
        .filter(name -> name.matches("\\d+(" + SUFFIX + ")?"))
        .map(name -> new ComposeProject(root().resolve(name), ContainerEngine.require(context)));
  }

  private ComposeProject project(long application, boolean standIn) {
    return new ComposeProject(
        root().resolve(application + (standIn ? SUFFIX : "")), ContainerEngine.require(context));
  }

  private static long idOf(ComposeProject project) {
    return Long.parseLong(String.valueOf(project.folder().getFileName()).replace(SUFFIX, ""));
  }

  private Path root() {
    return context.folder().resolve("stacks");
  }

  private ReleaseFolders folders(Application application) {
    return new ReleaseFolders(context, application.location().storage());
  }

  private static Code.Stack described(Application application) {
    return requireNonNull(requireNonNull(application.release().code()).stack());
  }
}
