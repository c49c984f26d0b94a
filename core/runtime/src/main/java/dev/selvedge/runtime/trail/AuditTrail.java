package dev.selvedge.runtime.trail;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.selvedge.api.Environment;
import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.Progress;
import dev.selvedge.api.Setting;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.db.Database;
import dev.selvedge.formats.json.Json;
import dev.selvedge.io.file.Folders;
import dev.selvedge.io.process.Subprocess;
import dev.selvedge.runtime.home.Home;
import dev.selvedge.runtime.home.Settings;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Writes audit records to a file of JSON lines, and to syslog and the database if asked. */
public final class AuditTrail {
  public static final Setting<String> FILE =
      new Setting<>(
          "audit.file",
          String.class,
          "audit.jsonl",
          "The audit trail's file, within the home unless absolute; or off");
  public static final Setting<String> SYSLOG =
      new Setting<>(
          "audit.syslog",
          String.class,
          "",
          "Also send the audit trail to udp://HOST:PORT, tcp://HOST:PORT or a socket such as"
              + " /dev/log");
  public static final Setting<Boolean> DATABASE =
      new Setting<>(
          "audit.database",
          Boolean.class,
          false,
          "Also keep the audit trail in the database, where replicas share it");

  private static final Pattern NETWORK =
      Pattern.compile("(udp|tcp)://(\\[[^]]+]|[^:/]+)(?::(\\d{1,5}))?/?");
  private static final int TIMEOUT_MILLIS = 3_000;
  private static final int MAX_DATAGRAM = 8_000;

  /** Facility 13, log audit, at severity 6, informational. */
  private static final int PRIORITY = 13 * 8 + 6;

  private final Home home;
  private final Settings settings;
  private final Supplier<? extends Database> database;
  private final Environment environment;

  public AuditTrail(
      Home home,
      Settings settings,
      Supplier<? extends Database> database,
      Environment environment) {
    this.home = home;
    this.settings = settings;
    this.database = database;
    this.environment = environment;
  }

  Optional<Path> file() {
    String file = settings.get(FILE);
    return file.matches("(?i)off|false")
        ? Optional.empty()
        : Optional.of(
            file.startsWith("~") ? environment.resolve(file) : home.folder().resolve(file));
  }

  /**
   * Throws unless every place took the record. A {@code durable} one is on disk when this returns.
   */
  public void write(AuditRecord entry, boolean durable) {
    String line = Json.compact(entry);
    file().ifPresent(file -> append(file, line, durable));
    if (settings.get(DATABASE)) {
      database.get().update("INSERT INTO audit_record (at, line) VALUES (?, ?)", entry.at(), line);
    }
    String syslog = settings.get(SYSLOG);
    try {
      if (!syslog.isEmpty()) {
        send(syslog, entry.at(), line);
      }
    } catch (IOException | IllegalArgumentException e) {
      throw new ToolError(
          ErrorCode.UNAVAILABLE,
          "Could not reach syslog at "
              + syslog
              + " ("
              + e.getMessage()
              + "). Check the setting audit.syslog.",
          e);
    }
  }

  /** Opened for each record, so that the file can be rotated under a running server. */
  private static void append(Path file, String line, boolean durable) {
    Folders.createPrivate(requireNonNull(file.toAbsolutePath().getParent()));
    Set<StandardOpenOption> options = Set.of(StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    try (FileChannel channel =
        Folders.hasPosixPermissions(file)
            ? FileChannel.open(
                file,
                options,
                PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")))
            : FileChannel.open(file, options)) {
      for (ByteBuffer left =
              ByteBuffer.wrap(((endsMidLine(file) ? "\n" : "") + line + "\n").getBytes(UTF_8));
          left.hasRemaining(); ) {
        channel.write(left);
      }
      if (durable && Files.isRegularFile(file)) {
        channel.force(false);
      }
    } catch (IOException e) {
      throw ToolError.io("write the audit trail " + file, e);
    }
  }

  /** A full disk may have torn the last record, which must not take the next one with it. */
  private static boolean endsMidLine(Path file) throws IOException {
    if (!Files.isRegularFile(file) || !Files.isReadable(file)) {
      return false;
    }
    try (FileChannel channel = FileChannel.open(file)) {
      ByteBuffer last = ByteBuffer.allocate(1);
      return channel.read(last, Math.max(0, channel.size() - 1)) == 1 && last.get(0) != '\n';
    }
  }

  private void send(String target, Instant at, String line) throws IOException {
    Matcher network = NETWORK.matcher(target);
    if (!network.matches()) {
      sendLocally(target, line);
      return;
    }
    InetSocketAddress address =
        new InetSocketAddress(
            network.group(2), network.group(3) == null ? 514 : Integer.parseInt(network.group(3)));
    byte[] message =
        ("<"
                + PRIORITY
                + ">1 "
                + at.truncatedTo(ChronoUnit.MILLIS)
                + " - selvedge "
                + ProcessHandle.current().pid()
                + " - - "
                + line
                + "\n")
            .getBytes(UTF_8);
    if (network.group(1).equals("udp")) {
      try (DatagramSocket socket = new DatagramSocket()) {
        socket.send(new DatagramPacket(message, Math.min(message.length, MAX_DATAGRAM), address));
      }
    } else {
      try (Socket socket = new Socket()) {
        socket.connect(address, TIMEOUT_MILLIS);
        socket.getOutputStream().write(message);
      }
    }
  }

  /** Java cannot write to a Unix datagram socket, and {@code logger} can. */
  private void sendLocally(String socket, String line) throws IOException {
    if (!socket.startsWith("/") || !Files.exists(Path.of(socket))) {
      throw new IOException("it is no socket, and no udp:// or tcp:// address");
    }
    Subprocess logger =
        Subprocess.of("logger", "-t", "selvedge", "-u", socket, "-S", String.valueOf(MAX_DATAGRAM))
            .variables(environment.variables())
            .input(line + "\n")
            .discardOutput();
    // A call that was cancelled is audited too, so its interrupt is held back meanwhile.
    boolean interrupted = Thread.interrupted();
    Subprocess.Result result;
    try {
      result = logger.run(Duration.ofMillis(TIMEOUT_MILLIS), Progress.NONE);
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
    if (!result.succeeded()) {
      throw new IOException("logger failed");
    }
  }

  /** Hands over every record, oldest first, from the database if it is kept there. */
  void read(Consumer<AuditRecord> each) {
    if (settings.get(DATABASE)) {
      database
          .get()
          .forEach(
              "SELECT line FROM audit_record ORDER BY id",
              row -> each.accept(Json.read(row.text("line"), AuditRecord.class)));
      return;
    }
    Path file =
        file()
            .orElseThrow(
                () ->
                    ToolError.notFound(
                        "No audit trail is kept. Set audit.file or audit.database."));
    try (Stream<String> lines =
        Files.exists(file)
            ? new BufferedReader(new InputStreamReader(Files.newInputStream(file), UTF_8)).lines()
            : Stream.empty()) {
      lines.forEach(line -> parse(line).ifPresent(each));
    } catch (IOException e) {
      throw ToolError.io("read " + file, e);
    }
  }

  /** A line may be torn by a full disk, or be another program's in a shared file. */
  private static Optional<AuditRecord> parse(String line) {
    try {
      return Optional.of(Json.read(line, AuditRecord.class));
    } catch (ToolError _) {
      return Optional.empty();
    }
  }
}
