package dev.selvedge.plugins.run;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.Lazy;
import dev.selvedge.api.Progress;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.Units;
import dev.selvedge.plugins.discovery.PluginProcessFactory;
import io.roastedroot.quickjs4j.core.Builtins;
import io.roastedroot.quickjs4j.core.Engine;
import java.io.ByteArrayOutputStream;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import run.endive.runtime.ByteArrayMemory;
import run.endive.wasm.types.MemoryLimits;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * A script in QuickJS, which runs as WebAssembly inside this process. It has a memory of fixed
 * size, and no way out but the one function that {@code script.js} wraps.
 */
final class ScriptSandbox implements PluginConnection {
  private static final int MEMORY = 64 << 20;
  private static final int PAGE = 64 << 10;
  private static final long STACK = 64L << 20;

  private final String source;
  private final Console console = new Console();
  private final ExecutorService thread =
      Executors.newSingleThreadExecutor(
          Thread.ofPlatform().daemon().name("plugin-script").stackSize(STACK).factory());
  private final Lazy<Engine> engine = new Lazy<>(this::build);
  private volatile @Nullable Broken fault;

  // Only the script's thread touches these.
  private JsonNode request = Json.object();
  private JsonNode reply = Json.object();
  private Host host = (_, _) -> Json.object();

  ScriptSandbox(String source) {
    this.source = source;
  }

  @Override
  public JsonNode request(
      String method, ObjectNode params, Duration timeout, Host answering, Progress progress) {
    Future<JsonNode> running;
    synchronized (this) {
      if (fault != null) {
        throw fault;
      }
      running = thread.submit(() -> run(method, params, answering));
    }
    try {
      for (long deadline = System.nanoTime() + timeout.toNanos();
          System.nanoTime() - deadline < 0; ) {
        try {
          return running.get(POLL.toMillis(), TimeUnit.MILLISECONDS);
        } catch (TimeoutException _) {
          if (progress.isCancelled()) {
            throw Broken.cancelled();
          }
        }
      }
      throw Broken.late(timeout);
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
      throw Broken.cancelled();
    } catch (ExecutionException e) {
      throw switch (requireNonNull(e.getCause())) {
        case Refusal refusal -> refusal;
        case Broken broken -> broken;
        case StackOverflowError _ ->
            new Broken(ErrorCode.TOO_LARGE, "nested its calls too deeply.");
        default ->
            requireNonNullElse(
                fault, new Broken(ErrorCode.UNAVAILABLE, "failed." + console.complaint()));
      };
    }
  }

  private JsonNode run(String method, ObjectNode params, Host answering) {
    host = answering;
    // A script is handed these as text, which parsing in JavaScript on the way would round.
    ObjectNode given = Json.object().setAll(params);
    Stream.of("arguments", "kwargs")
        .filter(params::has)
        .forEach(name -> given.put(name, Json.compact(params.get(name))));
    request = Json.object().put("method", method).set("params", given);
    reply = Json.object().put("error", "Its promise was never settled.");
    console.reset();
    if (method.equals("initialize")) {
      engine.get().exec(engine.get().compile(PluginProcessFactory.resource("script.js")));
      execute(
          source
              + "\n"
              + ";globalThis.selvedge.adopt(typeof tool_call === 'function' && tool_call, typeof"
              + " run_hook === 'function' && run_hook);");
    }
    execute("globalThis.selvedge.serve();");
    String error = reply.path("error").asString("");
    if (error.contains("out of memory")) {
      throw new Broken(ErrorCode.TOO_LARGE, "used up its " + Units.bytes(MEMORY) + " of memory.");
    }
    if (reply.has("error")) {
      throw new Refusal(0, error);
    }
    return reply.path("result");
  }

  /** Compiles without the engine's own preamble, so that line numbers are the author's. */
  private void execute(String code) {
    Engine quickJs = engine.get();
    int compiled = quickJs.compileRaw(code.getBytes(UTF_8));
    quickJs.exec(compiled);
    quickJs.free(compiled);
  }

  private Engine build() {
    return Engine.builder()
        .withMemoryFactory(
            limits -> new ByteArrayMemory(new MemoryLimits(limits.initialPages(), MEMORY / PAGE)))
        .withStdout(console)
        .withStderr(console)
        .addBuiltins(
            Builtins.builder("selvedgeHost").addStringToString("send", this::answer).build())
        .build();
  }

  private String answer(String text) {
    console.count(text.length());
    JsonNode message = Json.parse(text, "A message");
    String method = message.path("method").asString("");
    try {
      return Json.compact(
          Json.object()
              .set(
                  "result",
                  switch (method) {
                    case "take" -> request;
                    case "reply" -> {
                      reply = message.path("params");
                      yield Json.object();
                    }
                    default -> host.answer(method, message.path("params"));
                  }));
    } catch (Refusal refusal) {
      return Json.compact(Json.object().put("error", refusal.getMessage()));
    }
  }

  @Override
  public Optional<Broken> fault() {
    return Optional.ofNullable(fault);
  }

  /** The engine looks for an interrupt in every loop and call. */
  @Override
  public synchronized void kill() {
    fault = new Broken(ErrorCode.UNAVAILABLE, "was switched off or replaced.");
    thread.shutdownNow();
  }

  @Override
  public void close() {
    kill();
  }

  /** What the script prints, of which only the start is kept. */
  private static final class Console extends ByteArrayOutputStream {
    private static final int KEPT = 2_000;
    private long total;

    synchronized void count(int more) {
      total += more;
      if (total > MAX_OUTPUT) {
        throw new Broken(
            ErrorCode.TOO_LARGE, "flooded its output with over " + Units.bytes(MAX_OUTPUT) + ".");
      }
    }

    @Override
    public synchronized void write(byte[] bytes, int start, int length) {
      count(length);
      if (size() < KEPT) {
        super.write(bytes, start, length);
      }
    }

    @Override
    public synchronized void reset() {
      total = 0;
      super.reset();
    }

    String complaint() {
      LogTail tail = new LogTail();
      tail.add(
          toString(UTF_8)
              .lines()
              .filter(line -> line.contains("Error") || line.contains(" at "))
              .collect(joining("\n")));
      return tail.lastWords();
    }
  }
}
