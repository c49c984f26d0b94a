package dev.selvedge.testkit;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A real PostgreSQL on loopback that belongs to this JVM, so that a test may also crash it. */
public final class PostgresServer {
  private static final String PASSWORD = "p@ss w/rd+1";
  private static final boolean AS_ROOT = System.getProperty("user.name").equals("root");
  private static @Nullable PostgresServer shared;

  private final Path programs;
  private final Path folder;
  private final int port;
  private final AtomicInteger databases = new AtomicInteger();

  private PostgresServer(Path programs) throws IOException {
    this.programs = programs;
    folder = Files.createTempDirectory("selvedge-postgres");
    port = Servers.freePort();
    Files.writeString(folder.resolve("password"), PASSWORD);
    if (AS_ROOT) {
      Run.of(new ProcessBuilder("chown", "-R", "nobody", folder.toString()), "").success();
    }
    run(
        "initdb",
        "-D",
        "data",
        "-U",
        "selvedge",
        "--pwfile=password",
        "--auth-host=scram-sha-256",
        "--auth-local=trust",
        "--no-sync",
        "-E",
        "UTF8",
        "--no-locale");
    start();
    Runtime.getRuntime().addShutdownHook(new Thread(this::remove));
  }

  /** The server, started when it is first asked for. */
  public static synchronized PostgresServer get() {
    if (shared == null) {
      try {
        shared = new PostgresServer(findPrograms());
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return shared;
  }

  /** The address of a new, empty database. */
  public String newDatabase() {
    String name = "test" + databases.incrementAndGet();
    run("createdb", "-h", folder.toString(), "-p", String.valueOf(port), "-U", "selvedge", name);
    return "postgresql://selvedge:p%40ss%20w%2Frd+1@127.0.0.1:" + port + "/" + name;
  }

  /** Stops with no checkpoint, so that the next start has to recover. */
  public void crash() {
    run("pg_ctl", "-D", "data", "-m", "immediate", "stop");
  }

  public void start() {
    run(
        "pg_ctl",
        "-D",
        "data",
        "-l",
        "log",
        "-t",
        "240",
        "-o",
        "-p " + port + " -h 127.0.0.1 -k " + folder,
        "start");
  }

  private void remove() {
    try {
      if (Files.exists(folder.resolve("data/postmaster.pid"))) {
        crash();
      }
    } finally {
      Run.of(new ProcessBuilder("rm", "-rf", folder.toString()), "");
    }
  }

  /** PostgreSQL refuses to run as root. */
  private void run(String program, String... arguments) {
    List<String> command = new ArrayList<>(Servers.unprivileged());
    command.add(programs.resolve(program).toString());
    command.addAll(List.of(arguments));
    Run.of(new ProcessBuilder(command).directory(folder.toFile()), "").success();
  }

  /** Debian keeps the server's programs off the PATH. */
  private static Path findPrograms() {
    Optional<Path> debian =
        Stream.ofNullable(new File("/usr/lib/postgresql").listFiles())
            .flatMap(Stream::of)
            .map(version -> version.toPath().resolve("bin/initdb"))
            .filter(Files::isExecutable)
            .max(Comparator.naturalOrder());
    return debian.orElseGet(() -> Checkout.program("initdb")).resolveSibling("");
  }
}
