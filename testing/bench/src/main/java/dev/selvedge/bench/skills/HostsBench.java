package dev.selvedge.bench.skills;

import com.knuddels.jtokkit.Encodings;
import com.knuddels.jtokkit.api.Encoding;
import com.knuddels.jtokkit.api.EncodingType;
import dev.selvedge.api.Caller;
import dev.selvedge.api.Environment;
import dev.selvedge.bench.BenchContext;
import dev.selvedge.bench.Suite;
import dev.selvedge.cli.Wiring;
import dev.selvedge.formats.json.Json;
import dev.selvedge.io.file.Folders;
import dev.selvedge.runtime.Core;
import dev.selvedge.runtime.NamedToolset;
import dev.selvedge.testkit.hosts.HostAccount;
import dev.selvedge.testkit.hosts.ModelAction;
import dev.selvedge.testkit.hosts.RealHost;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Counts the tokens that a search and a load take up in real hosts' requests to their model. */
public final class HostsBench {
  public static final Suite SUITE =
      new Suite(
          "hosts",
          "tokens of a search and a load, in real hosts",
          false,
          bench -> new HostsBench(bench).run());

  private static final String VARIABLE = "SELVEDGE_BENCH_REPOSITORIES";
  private static final int SAMPLE = 41;
  private static final Pattern FOLDER = Pattern.compile("relative to (/\\S+)");

  /** A well-known skill whose script needs only Python. */
  private static final String SCRIPTED = "anthropics/skills@webapp-testing";

  private record Sampled(String name, String query, String instructions) {}

  private final BenchContext bench;
  private final Encoding encoding =
      Encodings.newLazyEncodingRegistry().getEncoding(EncodingType.O200K_BASE);

  private HostsBench(BenchContext bench) {
    this.bench = bench;
  }

  private void run() throws IOException {
    String folders = System.getenv(VARIABLE);
    if (folders == null) {
      throw new BenchContext.MissingData(
          "set " + VARIABLE + " to checkouts named OWNER/NAME, separated as in a PATH.");
    }
    // Outside the checkout, whose instructions and settings the hosts would otherwise read.
    Path folder = Files.createTempDirectory("bench");
    try (HostAccount account = new HostAccount(folder)) {
      List<Sampled> sample =
          fill(account, Stream.of(folders.split(File.pathSeparator, -1)).map(Path::of).toList());
      account.run("setup", "--yes");
      bench.table(
          "Tokens of o200k_base, over " + sample.size() + " skills",
          "Host",
          "Search: median",
          "largest",
          "Load beyond SKILL.md: median",
          "largest",
          "Loads in parts",
          "Find, load and script");
      for (RealHost host : RealHost.values()) {
        measure(account, host, sample);
      }
    } finally {
      Folders.delete(folder);
    }
  }

  /** Adds the repositories, and draws the same skills from them each time. */
  private List<Sampled> fill(HostAccount account, List<Path> repositories) {
    try (Core core =
        Core.start(
            Environment.isolatedIn(account.userHome()),
            Wiring.parts().toArray(NamedToolset[]::new))) {
      for (Path repository : repositories) {
        Path whole = repository.toAbsolutePath().normalize();
        String name = whole.subpath(whole.getNameCount() - 2, whole.getNameCount()).toString();
        bench.note("Adding " + name);
        call(core, "add_skills", Map.of("sources", List.of(whole.toString()), "name", name));
      }
      List<JsonNode> skills =
          new ArrayList<>(
              call(core, "list_skills", Map.of("limit", 0)).path("skills").valueStream().toList());
      bench.note(skills.size() + " skills");
      Collections.shuffle(skills, new Random(1));
      List<Sampled> sample = new ArrayList<>();
      for (JsonNode skill : skills) {
        if (sample.size() < SAMPLE && !skill.path("verdict").asString().equals("withheld")) {
          String name = skill.path("source").asString() + "@" + skill.path("skill").asString();
          String instructions =
              call(core, "use_skill", Map.of("skill", name)).path("instructions").asString();
          if (!instructions.contains("disable-model-invocation: true")) {
            sample.add(
                new Sampled(
                    name,
                    skill.path("description").asString().split("(?<=\\.)\\s", 2)[0],
                    instructions));
          }
        }
      }
      return sample;
    }
  }

  private void measure(HostAccount account, RealHost host, List<Sampled> sample) {
    List<ModelAction> steps = new ArrayList<>();
    steps.add(
        new ModelAction.Call(
            "find_skill", Map.of("query", "test a local web application with Playwright")));
    steps.add(new ModelAction.Call("use_skill", Map.of("skill", SCRIPTED)));
    for (Sampled skill : sample) {
      steps.add(new ModelAction.Call("find_skill", Map.of("query", skill.query())));
      steps.add(new ModelAction.Call("use_skill", Map.of("skill", skill.name())));
    }
    List<String> results =
        account
            .turn(host, "Find the skills for these tasks", soFar -> next(steps, soFar))
            .results();
    if (results.size() < steps.size()) {
      throw new IllegalStateException(host + " stopped after " + results.size() + " calls");
    }
    List<Integer> searches =
        IntStream.range(0, sample.size())
            .mapToObj(i -> tokens(results.get(2 + 2 * i)))
            .sorted()
            .toList();
    List<Integer> loads = new ArrayList<>();
    for (int i = 0; i < sample.size(); i++) {
      String loaded = results.get(3 + 2 * i);
      String instructions = sample.get(i).instructions().strip();
      if (loaded.contains(instructions)) {
        loads.add(tokens(loaded) - tokens(instructions));
      } else if (!loaded.contains("first part")) {
        throw new IllegalStateException(
            host + " was not given " + sample.get(i).name() + ": " + loaded);
      }
    }
    Collections.sort(loads);
    boolean ran =
        results.getFirst().contains("webapp-testing")
            && results.getLast().contains("usage: with_server.py");
    bench.row(
        host,
        searches.get(searches.size() / 2),
        searches.getLast(),
        loads.get(loads.size() / 2),
        loads.getLast(),
        sample.size() - loads.size(),
        ran ? "ran" : "did not run");
  }

  private static ModelAction next(List<ModelAction> steps, List<String> results) {
    if (results.size() < steps.size()) {
      return steps.get(results.size());
    }
    Matcher folder = FOLDER.matcher(results.get(1));
    return results.size() == steps.size() && folder.find()
        ? new ModelAction.Shell("python3 " + folder.group(1) + "/scripts/with_server.py --help")
        : new ModelAction.Stop();
  }

  private int tokens(String text) {
    return encoding.countTokensOrdinary(text);
  }

  private static JsonNode call(Core core, String tool, Map<String, ?> arguments) {
    return core.dispatcher()
        .call(Caller.owner(), tool, Json.tree(arguments))
        .orThrow()
        .structured();
  }
}
