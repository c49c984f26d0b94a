package dev.selvedge.skills.index;

import dev.selvedge.api.Environment;
import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.Progress;
import dev.selvedge.api.ToolError;
import dev.selvedge.io.file.Folders;
import dev.selvedge.search.encoder.EncoderFailure;
import dev.selvedge.sources.SourceDownloader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.regex.Pattern;

/** An encoder on the Hugging Face Hub, which is fetched once and then kept in a folder. */
record HubModel(String name, Path models, Environment environment) {
  private static final Pattern NAME = Pattern.compile("\\w[\\w.-]{0,95}/\\w[\\w.-]{0,95}");

  /** Where publishers put a model in ONNX, the smallest first. */
  private static final List<String> ONNX_FILES =
      List.of(
          "onnx/model_quantized.onnx",
          "onnx/model_quint8_avx2.onnx",
          "onnx/model.onnx",
          "model.onnx");

  Path model() {
    if (!NAME.matcher(name).matches()) {
      throw new EncoderFailure(
          "skills.encoder.hub_model must be a model's name, as in OWNER/MODEL.", null);
    }
    return models.resolve(name).resolve("model.onnx");
  }

  Path tokenizer() {
    return model().resolveSibling("tokenizer.json");
  }

  boolean isFetched() {
    return Files.exists(model());
  }

  /** The model comes last and by a rename, so a fetch that is cut short counts for nothing. */
  void fetch(Progress progress) {
    Path draft = model().resolveSibling("model.part");
    try {
      Folders.createPrivate(models.resolve(name));
      download(List.of("tokenizer.json"), tokenizer(), progress);
      download(ONNX_FILES, draft, progress);
      Files.move(draft, model(), StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException | ToolError e) {
      progress.checkCancelled();
      throw new EncoderFailure("The encoder " + name + " was not fetched: " + e.getMessage(), e);
    }
  }

  private void download(List<String> files, Path to, Progress progress) throws IOException {
    String hub = environment.variable("HF_ENDPOINT").orElse("https://huggingface.co");
    for (String file : files) {
      try {
        new SourceDownloader(environment, progress)
            .download(hub.replaceFirst("/$", "") + "/" + name + "/resolve/main/" + file, to);
        return;
      } catch (ToolError e) {
        if (e.code() != ErrorCode.NOT_FOUND) {
          throw e;
        }
      }
    }
    throw new IOException("the hub has no " + String.join(" or ", files) + " under that name.");
  }
}
