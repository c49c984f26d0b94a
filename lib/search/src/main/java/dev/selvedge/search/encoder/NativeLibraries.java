package dev.selvedge.search.encoder;

import dev.selvedge.api.ToolError;
import dev.selvedge.io.file.Folders;
import dev.selvedge.io.file.NativeCache;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * Sets up ONNX Runtime and the tokenizer before either loads. By default the tokenizer asks a cloud
 * metadata address and sends telemetry, and ONNX Runtime unpacks itself anew at every start.
 */
final class NativeLibraries {
  private static final String RUNTIME_FOLDER = "onnxruntime-1.20.0";
  private static final String RUNTIME_PATH = "onnxruntime.native.path";

  private static boolean prepared;

  private NativeLibraries() {}

  /** Only the first call counts, since a process loads a native library once. */
  static synchronized void prepare(Path cache) {
    if (prepared) {
      return;
    }
    System.setProperty("ai.djl.offline", "true");
    System.setProperty("OPT_OUT_TRACKING", "true");
    // Left to choose, the tokenizer may pick a CUDA build, which it would download.
    System.setProperty("RUST_FLAVOR", "cpu");
    // It warns of the graphics cards that it did not find.
    System.setProperty("org.slf4j.simpleLogger.log.ai.djl", "error");
    refuseOverride("DJL_OFFLINE");
    refuseOverride("OPT_OUT_TRACKING");
    try {
      Path folder = isUsable(cache) ? cache : temporaryFolder();
      System.setProperty("DJL_CACHE_DIR", folder.toString());
      if (System.getProperty(RUNTIME_PATH) == null) {
        unpackRuntime(folder.resolve(RUNTIME_FOLDER + "-" + NativeCache.platform()));
      }
    } catch (IOException | ToolError e) {
      throw new EncoderFailure("The encoder could not be unpacked: " + e.getMessage(), e);
    }
    prepared = true;
  }

  private static Path temporaryFolder() throws IOException {
    Path folder = Files.createTempDirectory("selvedge-native");
    Runtime.getRuntime().addShutdownHook(new Thread(() -> Folders.delete(folder)));
    return folder;
  }

  /** These variables beat the properties. */
  private static void refuseOverride(String variable) {
    String value = System.getenv(variable);
    if (value != null && !Boolean.parseBoolean(value)) {
      throw new EncoderFailure(
          variable + " is set so that the tokenizer may use the network. Unset it.", null);
    }
  }

  private static boolean isUsable(Path cache) {
    try {
      return Files.isWritable(Folders.createPrivate(cache));
    } catch (ToolError _) {
      return false;
    }
  }

  private static void unpackRuntime(Path folder) {
    String platform = NativeCache.platform();
    for (String library : List.of("onnxruntime", "onnxruntime4j_jni")) {
      String name = System.mapLibraryName(library);
      if (!NativeCache.unpack(
          () -> "/ai/onnxruntime/native/" + platform + "/" + name, folder.resolve(name))) {
        throw new EncoderFailure("The encoder does not run on " + platform + ".", null);
      }
    }
    System.setProperty(RUNTIME_PATH, folder.toString());
  }
}
