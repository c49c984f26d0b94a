package dev.selvedge.tui;

import dev.selvedge.api.Content;
import dev.selvedge.api.Environment;
import dev.selvedge.api.Images;
import dev.selvedge.api.Progress;
import dev.selvedge.api.ToolError;
import dev.selvedge.io.process.Subprocess;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Takes an image from the desktop's clipboard, which a terminal's own paste cannot carry. */
record Clipboard(Environment environment, Path folder) {
  private static final List<List<String>> READERS =
      List.of(
          List.of("wl-paste", "--no-newline", "--type", "image/png"),
          List.of("xclip", "-selection", "clipboard", "-t", "image/png", "-o"),
          List.of("osascript", "-e", "the clipboard as «class PNGf»"));
  private static final List<String> DESKTOP =
      List.of("DISPLAY", "WAYLAND_DISPLAY", "XAUTHORITY", "XDG_RUNTIME_DIR", "HOME");
  private static final String APPLE_START = "«data PNGf";

  /** Throws a {@link ToolError} that says why there is none. */
  Content image() {
    for (List<String> reader : READERS) {
      Optional<Content> image =
          find(reader.getFirst())
              .flatMap(program -> Images.of(read(program, reader), "The clipboard's image"));
      if (image.isPresent()) {
        return image.get();
      }
    }
    throw ToolError.notFound(
        READERS.stream().anyMatch(reader -> find(reader.getFirst()).isPresent())
            ? "The clipboard holds no image. Your terminal's own key pastes text."
            : "Pasting an image needs wl-paste or xclip. Or attach its file, as @path.");
  }

  /** Not in the workspace, where a sandboxed command could have planted one. */
  private Optional<Path> find(String name) {
    return Stream.of(environment.variable("PATH").orElse("").split(File.pathSeparator, -1))
        .map(place -> Path.of(place, name))
        .filter(file -> file.isAbsolute() && !file.startsWith(folder) && Files.isExecutable(file))
        .findFirst();
  }

  private byte[] read(Path program, List<String> reader) {
    Subprocess command =
        Subprocess.of(program.toString())
            .arguments(reader.subList(1, reader.size()))
            .maxOutput(3 * Images.MAX_BYTES);
    DESKTOP.forEach(
        name -> environment.variable(name).ifPresent(value -> command.variable(name, value)));
    try {
      Subprocess.Result result = command.run(Duration.ofSeconds(5), Progress.NONE);
      String text = result.text();
      if (!text.startsWith(APPLE_START)) {
        return result.output();
      }
      String digits = text.substring(APPLE_START.length()).replaceAll("\\P{XDigit}", "");
      return HexFormat.of().parseHex(digits, 0, digits.length() / 2 * 2);
    } catch (IOException e) {
      throw ToolError.io("read the clipboard", e);
    }
  }
}
