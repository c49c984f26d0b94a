package dev.selvedge.skills.index;

import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.Alias;
import dev.selvedge.api.Doc;
import dev.selvedge.api.DoctorCheck;
import dev.selvedge.api.Effect;
import dev.selvedge.api.Role;
import dev.selvedge.api.Tool;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.View;
import dev.selvedge.api.View.Tone;
import dev.selvedge.formats.text.Units;
import dev.selvedge.search.encoder.EncoderFailure;
import dev.selvedge.search.index.IndexVersions;
import dev.selvedge.search.index.Snapshot;
import dev.selvedge.search.table.TermTable;
import dev.selvedge.skills.catalog.Catalog;
import java.io.IOException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The operator's commands for the index: {@code skills index status|rebuild|rollback}. */
public final class IndexTools {
  /** How the index in use stands to the catalog. */
  public enum State {
    READY,
    MISSING,
    DAMAGED,
    BEHIND,
    LACKS_VECTORS,
    OTHER_ENCODER
  }

  public record RebuildInput(
      @Doc("Promote the new index even if it has over 5% fewer skills") @Alias("force")
          boolean allowSmaller) {}

  public record Build(
      @Doc("Its number") int build,
      @Doc("Whether searches use it") boolean inUse,
      @Doc("Whether its checksums are right") boolean sound,
      @Doc("How many skills it holds") int skills,
      @Doc("How many of them have vectors") int embedded,
      @Doc("The encoder that made the vectors") @Nullable String encoder,
      @Doc("When it was begun") @Nullable Instant builtAt,
      @Doc("Its size on disk") long bytes) {}

  public record Status(
      @Doc("How the index in use stands to the catalog") State state,
      @Doc("That state in words, with what to do about it") String detail,
      @Doc("How many skills the catalog has to offer") int skills,
      @Doc("The builds that are kept, the newest first") List<Build> builds) {}

  private final Supplier<Catalog> catalog;
  private final SkillIndex index;
  private final Encoders encoders;

  public IndexTools(Supplier<Catalog> catalog, SkillIndex index, Encoders encoders) {
    this.catalog = catalog;
    this.index = index;
    this.encoders = encoders;
  }

  public Tool<?, ?> statusTool() {
    return operators("skill_index_status", Tool.NoInput.class, Effect.READ)
        .description("Checks the search index against the catalog, and lists the builds kept.")
        .command("skills index status", "Check the search index.", "skills index status")
        .handler((_, _) -> status());
  }

  public Tool<?, ?> rebuildTool() {
    return operators("rebuild_skill_index", RebuildInput.class, Effect.WRITE)
        .description(
            "Builds the search index again from the database, checks it, and puts it in use under"
                + " running searches. One that is incomplete or over 5% smaller is refused.")
        .command("skills index rebuild", "Build the search index again.", "skills index rebuild")
        .handler(
            (input, call) -> {
              index.rebuild(input.allowSmaller(), call.progress());
              return status();
            });
  }

  public Tool<?, ?> rollbackTool() {
    return operators("rollback_skill_index", Tool.NoInput.class, Effect.WRITE)
        .description(
            "Puts the previous build of the search index back in use, brought level with the"
                + " catalog.")
        .command("skills index rollback", "Go back to the previous index.", "skills index rollback")
        .handler(
            (_, call) -> {
              index.rollBack(call.progress());
              return status();
            });
  }

  private static <I> Tool.Builder<I, Status> operators(String name, Class<I> input, Effect effect) {
    return Tool.named(name, input, Status.class)
        .effect(effect)
        .role(Role.ADMIN)
        .traits(Tool.Trait.NOT_FOR_MODELS)
        .view(IndexTools::view);
  }

  public List<DoctorCheck> checks() {
    Status status = status();
    boolean fine = status.state() == State.READY || status.state() == State.MISSING;
    return List.of(
        fine
            ? DoctorCheck.ok("search index", status.detail())
            : DoctorCheck.warning("search index", status.detail()),
        encoderCheck());
  }

  private DoctorCheck encoderCheck() {
    if (encoders.configured().isEmpty()) {
      return DoctorCheck.ok("encoder", "the built-in " + TermTable.shipped().id());
    }
    ChosenEncoder encoder = encoders.configured().orElseThrow();
    try {
      int dimensions = encoder.encodeQuery("a test").dimensions();
      return DoctorCheck.ok("encoder", encoder.space() + ", " + dimensions + " dimensions");
    } catch (EncoderFailure e) {
      return DoctorCheck.warning("encoder", e.getMessage() + " Skills are found without it.");
    }
  }

  private Status status() {
    long[] wanted = Indexer.wantedKeys(catalog.get());
    IndexVersions generations = index.generations();
    State state = State.MISSING;
    List<Build> builds = new ArrayList<>();
    try {
      int current = generations.current().orElse(-1);
      for (int build : generations.kept()) {
        boolean inUse = build == current;
        long bytes = generations.bytes(build);
        if (!index.isSound(build)) {
          builds.add(new Build(build, inUse, false, 0, 0, null, null, bytes));
          state = inUse ? State.DAMAGED : state;
          continue;
        }
        try (Snapshot snapshot = Snapshot.open(generations.folder(build))) {
          CommitMetadata notes = CommitMetadata.of(snapshot);
          int size = snapshot.sizeWithout(SkillDocuments.WITHHELD);
          boolean byTable = notes.space().equals(CommitMetadata.NO_ENCODER);
          int embedded = byTable ? size : size - snapshot.unencoded(SkillDocuments.WITHHELD);
          String encoder = byTable ? TermTable.shipped().id() : notes.space();
          builds.add(
              new Build(build, inUse, true, size, embedded, encoder, notes.builtAt(), bytes));
          state = inUse ? stateOf(snapshot, wanted) : state;
        }
      }
    } catch (IOException e) {
      throw ToolError.io("read the search index", e);
    }
    int offered =
        (int) Arrays.stream(wanted).filter(key -> !SkillDocuments.isWithheld(key)).count();
    return new Status(state, detail(state, offered), offered, builds);
  }

  private State stateOf(Snapshot snapshot, long[] wanted) {
    if (!Arrays.equals(snapshot.ids(), wanted)) {
      return State.BEHIND;
    }
    if (!encoders.suit(CommitMetadata.of(snapshot))) {
      return State.OTHER_ENCODER;
    }
    return encoders.configured().isPresent() && snapshot.unencoded(SkillDocuments.WITHHELD) > 0
        ? State.LACKS_VECTORS
        : State.READY;
  }

  private static String detail(State state, int skills) {
    String rebuild = "`selvedge skills index rebuild`";
    return switch (state) {
      case READY -> Units.count(skills, "skill") + " can be found by words and by meaning.";
      case MISSING -> "There is no index yet. The first search or add makes it.";
      case DAMAGED -> "The index is damaged. Nothing is lost: run " + rebuild + ".";
      case BEHIND -> "The index is behind the catalog. The next search or add catches up.";
      case LACKS_VECTORS ->
          "Some skills are found without the encoder. Unless an add is running, "
              + rebuild
              + " gives them their vectors.";
      case OTHER_ENCODER ->
          "The index was made with another encoder than the settings name. Run " + rebuild + ".";
    };
  }

  private static View view(Status status) {
    View view =
        new View()
            .line((status.state() == State.READY ? Tone.GOOD : Tone.WARNING).of(status.detail()));
    return status.builds().isEmpty()
        ? view
        : view.blank()
            .table(
                List.of("BUILD", "STATE", "SKILLS", "VECTORS", "SIZE", "BUILT", "ENCODER"),
                status.builds(),
                IndexTools::row);
  }

  private static List<View.Span> row(Build build) {
    Instant builtAt = build.builtAt();
    return List.of(
        Tone.STRONG.of(Integer.toString(build.build())),
        !build.sound()
            ? Tone.BAD.of("damaged")
            : build.inUse() ? Tone.GOOD.of("in use") : Tone.FAINT.of("kept"),
        Tone.PLAIN.of(Units.number(build.skills())),
        Tone.PLAIN.of(Units.number(build.embedded())),
        Tone.PLAIN.of(Units.bytes(build.bytes())),
        Tone.PLAIN.of(builtAt == null ? "" : builtAt.truncatedTo(ChronoUnit.SECONDS).toString()),
        Tone.PLAIN.of(requireNonNullElse(build.encoder(), "")));
  }
}
