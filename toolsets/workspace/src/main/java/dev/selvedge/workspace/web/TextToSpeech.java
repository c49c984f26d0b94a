package dev.selvedge.workspace.web;

import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.Call;
import dev.selvedge.api.Doc;
import dev.selvedge.api.Effect;
import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.Progress;
import dev.selvedge.api.Range;
import dev.selvedge.api.Role;
import dev.selvedge.api.Setting;
import dev.selvedge.api.Tool;
import dev.selvedge.api.Tool.Trait;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.api.Untrusted;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.formats.text.Units;
import dev.selvedge.workspace.access.CheckedFile;
import dev.selvedge.workspace.access.Workspace;
import dev.selvedge.workspace.access.Workspaces;
import java.net.URL;
import java.nio.file.Files;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Has the user's speech service read a text into a file in the workspace. */
public record TextToSpeech(ToolsetContext context, Workspaces workspaces) {
  enum Provider {
    NONE,
    OPENAI,
    ELEVENLABS
  }

  private static final Setting<Provider> PROVIDER =
      new Setting<>(
          "tts.provider",
          Provider.class,
          Provider.NONE,
          "The service behind text_to_speech: elevenlabs, or openai for any that speaks its API");
  private static final Setting<String> URL =
      new Setting<>(
          "tts.base_url", String.class, "", "The speech service's address, if not the usual one");
  private static final Setting<String> KEY =
      new Setting<>(
          "tts.api_key_env",
          String.class,
          "",
          "The variable or secret with the speech service's key; at its usual address,"
              + " OPENAI_API_KEY or ELEVENLABS_API_KEY");
  private static final Setting<String> MODEL =
      new Setting<>(
          "tts.model",
          String.class,
          "",
          "The speech model; openai needs one, and ElevenLabs has its own default");
  private static final Setting<String> VOICE =
      new Setting<>(
          "tts.voice",
          String.class,
          "",
          "The voice; by default alloy, and ElevenLabs needs a voice's id");
  private static final List<String> FORMATS = List.of("mp3", "wav", "opus", "flac", "aac");

  record Input(
      @Doc("What to say") @Range(min = 1, max = 4_096) String text,
      @Doc("A new file; by default a dated .mp3 in the workspace") @Nullable String outputPath,
      @Doc("A voice of the service; by default the user's") @Nullable String voice) {}

  record Output(@Doc("The file") @Untrusted String path, @Doc("Its size") int bytes) {}

  public static List<Setting<?>> settings() {
    return List.of(PROVIDER, URL, KEY, MODEL, VOICE);
  }

  public Tool<?, ?> tool() {
    return Tool.named("text_to_speech", Input.class, Output.class)
        .traits(Trait.NOT_IN_EDITORS)
        .description("Saves a text as spoken audio.")
        .offeredWhen(() -> context.setting(PROVIDER) != Provider.NONE)
        .effect(Effect.WRITE)
        .role(Role.OPERATOR)
        .traits(Trait.LOCAL_ONLY, Trait.OPEN_WORLD)
        .text(output -> "Wrote " + output.path() + " (" + Units.bytes(output.bytes()) + ").")
        .handler(this::speak);
  }

  private Output speak(Input input, Call call) {
    Workspace workspace = workspaces.of(call);
    String dated =
        DateTimeFormatter.ofPattern("'speech-'uuuuMMdd-HHmmss-SSS'.mp3'")
            .format(context.clock().instant().atOffset(ZoneOffset.UTC));
    CheckedFile file = workspace.boundary().writable(requireNonNullElse(input.outputPath(), dated));
    String format = file.shown().replaceFirst("(?s).*\\.", "").toLowerCase(Locale.ROOT);
    if (!FORMATS.contains(format)
        || (context.setting(PROVIDER) == Provider.ELEVENLABS && !format.equals("mp3"))) {
      throw ToolError.invalid(
          "The file's name must end in .mp3; or, except with ElevenLabs, in .wav, .opus, .flac or"
              + " .aac.");
    }
    if (Files.exists(file.path())) {
      throw ToolError.conflict(file.shown() + " exists already. Choose another name.");
    }
    byte[] audio =
        synthesize(
            input.text(),
            requireNonNullElse(input.voice(), context.setting(VOICE)),
            format,
            call.progress());
    if (!Texts.isBinary(audio)) {
      throw new ToolError(
          ErrorCode.NETWORK,
          "The service answered with no audio. The user can check the setting " + URL.key() + ".");
    }
    CheckedFile.Stored content = new CheckedFile.Stored(audio, null);
    workspace.undoLog().record(file.path(), file.read().orElse(null), content);
    file.write(content);
    return new Output(file.shown(), audio.length);
  }

  private byte[] synthesize(String text, String voice, String format, Progress progress) {
    String model = context.setting(MODEL);
    return switch (context.setting(PROVIDER)) {
      case NONE ->
          throw ToolError.notFound(
              "No speech service is set up. The user can choose openai or elevenlabs with `selvedge"
                  + " config set "
                  + PROVIDER.key()
                  + " NAME`.");
      case OPENAI -> {
        if (model.isBlank()) {
          throw ToolError.invalid(
              "No speech model is chosen. The user can name one with `selvedge config set "
                  + MODEL.key()
                  + " NAME`.");
        }
        yield UserServiceEndpoint.of(
                context, URL, KEY, "https://api.openai.com/v1", "OPENAI_API_KEY")
            .ask(
                "/audio/speech",
                "Authorization",
                Json.object()
                    .put("model", model)
                    .put("input", text)
                    .put("voice", voice.isBlank() ? "alloy" : voice)
                    .put("response_format", format),
                progress);
      }
      case ELEVENLABS -> {
        if (!voice.matches("\\w{1,64}")) {
          throw ToolError.invalid(
              "ElevenLabs needs a voice's id, as voice or in the setting " + VOICE.key() + ".");
        }
        yield UserServiceEndpoint.of(
                context, URL, KEY, "https://api.elevenlabs.io/v1", "ELEVENLABS_API_KEY")
            .ask(
                "/text-to-speech/" + voice,
                "xi-api-key",
                model.isBlank()
                    ? Json.object().put("text", text)
                    : Json.object().put("text", text).put("model_id", model),
                progress);
      }
    };
  }
}
