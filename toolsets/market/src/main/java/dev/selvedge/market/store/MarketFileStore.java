package dev.selvedge.market.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.selvedge.api.Setting;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.io.file.AtomicFile;
import dev.selvedge.io.file.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Named files in the market folder, which is a read-through copy when a bucket is configured. */
public final class MarketFileStore {
  public static final Setting<String> S3_URL =
      new Setting<>(
          "market.s3_url",
          String.class,
          "",
          "Keeps market data on S3-compatible storage, such as https://host/bucket/prefix");
  public static final Setting<String> S3_REGION =
      new Setting<>(
          "market.s3_region",
          String.class,
          "us-east-1",
          "The region in which requests to that storage are signed");

  /** Names the current revision. */
  private static final String HEAD = "HEAD";

  private final Path folder;
  private final @Nullable S3Bucket bucket;

  MarketFileStore(ToolsetContext context) {
    folder = context.folder();
    String address = context.setting(S3_URL);
    bucket =
        address.isBlank()
            ? null
            : new S3Bucket(
                address, context.setting(S3_REGION), context.secrets(), context.environment());
  }

  public static boolean isInUse(ToolsetContext context) {
    return Files.exists(context.folder().resolve(HEAD)) || !context.setting(S3_URL).isBlank();
  }

  /** Where a file that never changes can be read on this machine. */
  public Optional<Path> find(String name) {
    Path file = folder.resolve(name);
    if (bucket != null && !Files.exists(file)) {
      bucket.get(name).ifPresent(it -> keep(name, it.bytes));
    }
    return Optional.of(file).filter(Files::exists);
  }

  public Optional<String> text(String name) {
    return find(name).map(MarketFileStore::read);
  }

  public void put(String name, byte[] bytes) {
    if (bucket != null) {
      bucket.put(name, bytes);
    }
    keep(name, bytes);
  }

  Optional<String> head() {
    return bucket != null ? bucket.get(HEAD).map(it -> new String(it.bytes, UTF_8)) : text(HEAD);
  }

  /** Makes a revision current, unless another replica has moved on from {@code expected}. */
  void moveHead(Optional<String> expected, String revision) {
    byte[] bytes = revision.getBytes(UTF_8);
    if (bucket == null) {
      keep(HEAD, bytes);
      return;
    }
    Optional<S3Bucket.Stored> seen = bucket.get(HEAD);
    if (!seen.map(it -> new String(it.bytes, UTF_8)).equals(expected)
        || !bucket.replace(HEAD, bytes, seen)) {
      throw ToolError.conflict(
          "Another replica imported data meanwhile, so this import changed nothing. Run it again.");
    }
  }

  private void keep(String name, byte[] bytes) {
    Path file = folder.resolve(name);
    Folders.createPrivate(requireNonNull(file.getParent()));
    AtomicFile.write(file, out -> out.write(bytes));
  }

  private static String read(Path file) {
    try {
      return Files.readString(file);
    } catch (IOException e) {
      throw ToolError.io("read " + file, e);
    }
  }
}
