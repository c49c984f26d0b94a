package dev.selvedge.agent.model;

import static java.util.Objects.requireNonNullElse;

import dev.langchain4j.model.anthropic.AnthropicStreamingChatModel;
import dev.langchain4j.model.anthropic.AnthropicTokenUsage;
import dev.langchain4j.model.chat.StreamingChatModel;
import dev.langchain4j.model.chat.request.ChatRequest;
import dev.langchain4j.model.chat.request.ToolChoice;
import dev.langchain4j.model.chat.response.ChatResponse;
import dev.langchain4j.model.chat.response.PartialThinking;
import dev.langchain4j.model.chat.response.StreamingChatResponseHandler;
import dev.langchain4j.model.googleai.GeminiThinkingConfig;
import dev.langchain4j.model.googleai.GoogleAiGeminiStreamingChatModel;
import dev.langchain4j.model.googleai.GoogleAiGeminiTokenUsage;
import dev.langchain4j.model.openai.OpenAiChatRequestParameters;
import dev.langchain4j.model.openai.OpenAiStreamingChatModel;
import dev.langchain4j.model.openai.OpenAiTokenUsage;
import dev.langchain4j.model.output.TokenUsage;
import dev.selvedge.agent.model.ModelSettings.Effort;
import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.formats.json.JsonShape;
import dev.selvedge.formats.text.ControlCodes;
import dev.selvedge.formats.text.CredentialRedactor;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.io.http.HttpFailure;
import java.time.Duration;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One streamed request in a provider's dialect, which LangChain4j speaks. */
final class StreamingRequest {
  private static final int ANTHROPIC_REPLY_TOKENS = 16_000;

  private final Model model;
  private final ToolsetContext context;
  private final ModelHttpClient transport;
  private final MessageConverter translation;
  private final Effort effort;
  private final StreamingChatModel client;

  StreamingRequest(Model model, String key, ToolsetContext context) {
    this.model = model;
    this.context = context;
    this.transport =
        new ModelHttpClient(
            model.provider(),
            key,
            Duration.ofSeconds(context.setting(ModelSettings.TIMEOUT)),
            context.environment());
    this.translation = new MessageConverter(model);
    this.effort = context.setting(ModelSettings.EFFORT);
    this.client =
        switch (model.provider().wire()) {
          case CHAT -> chat(key);
          case ANTHROPIC -> anthropic(key.isEmpty() ? "none" : key);
          case GEMINI -> gemini(key.isEmpty() ? "none" : key);
        };
  }

  private StreamingChatModel chat(String key) {
    return OpenAiStreamingChatModel.builder()
        .httpClientBuilder(transport)
        .baseUrl(model.provider().baseUrl())
        .apiKey(key.isEmpty() ? null : key)
        .modelName(model.name())
        .reasoningEffort(effort == Effort.DEFAULT ? null : JsonShape.nameOf(effort))
        .accumulateToolCallId(false)
        .returnThinking(true)
        .sendThinking(Set.of("deepseek", "zai").contains(model.provider().name()))
        .build();
  }

  private StreamingChatModel anthropic(String key) {
    boolean caching = context.setting(ModelSettings.CACHING);
    var builder =
        AnthropicStreamingChatModel.builder()
            .httpClientBuilder(transport)
            .baseUrl(model.provider().baseUrl().replaceFirst("(/v1)?$", "/v1/"))
            .apiKey(key)
            .modelName(model.name())
            .maxTokens(ANTHROPIC_REPLY_TOKENS + thinkingTokens())
            .cacheSystemMessages(caching)
            .cacheAutomatically(caching)
            .returnThinking(true)
            .sendThinking(true);
    return (effort == Effort.DEFAULT
            ? builder
            : builder.thinkingType("enabled").thinkingBudgetTokens(thinkingTokens()))
        .build();
  }

  private StreamingChatModel gemini(String key) {
    return GoogleAiGeminiStreamingChatModel.builder()
        .httpClientBuilder(transport)
        .baseUrl(model.provider().baseUrl().replaceFirst("^(\\w+://[^/]+)$", "$1/v1beta"))
        .apiKey(key)
        .modelName(model.name())
        .thinkingConfig(
            effort == Effort.DEFAULT
                ? null
                : GeminiThinkingConfig.builder()
                    .includeThoughts(true)
                    .thinkingBudget(thinkingTokens())
                    .build())
        .returnThinking(true)
        .sendThinking(true)
        .build();
  }

  private int thinkingTokens() {
    return switch (effort) {
      case DEFAULT -> 0;
      case MINIMAL -> 1_024;
      case LOW -> 2_048;
      case MEDIUM -> 8_192;
      case HIGH -> 16_000;
    };
  }

  ModelReply ask(ModelRequest prompt, Model.Observer observer) {
    Listener listener = new Listener(observer);
    try {
      client.chat(request(prompt), listener);
    } catch (ToolError e) {
      throw e;
    } catch (RuntimeException e) {
      listener.onError(e);
    }
    ChatResponse response = listener.response;
    // A stream that ends without saying why was cut, and its last call may be half a call.
    if (listener.failure != null || response == null || response.finishReason() == null) {
      throw cutShort(listener.failure);
    }
    Message.Assistant message = translation.assistant(response.aiMessage());
    ModelReply.Finish finish =
        switch (response.finishReason()) {
          case LENGTH -> ModelReply.Finish.LENGTH;
          case CONTENT_FILTER -> ModelReply.Finish.CONTENT_FILTER;
          case STOP, TOOL_EXECUTION, OTHER ->
              message.calls().isEmpty() ? ModelReply.Finish.STOP : ModelReply.Finish.TOOL_CALLS;
        };
    return new ModelReply(message, finish, usage(response.tokenUsage()));
  }

  private ToolError cutShort(@Nullable Throwable failure) {
    Throwable root = failure;
    while (root != null && root.getCause() != null) {
      root = root.getCause();
    }
    String why =
        root == null || root.getMessage() == null
            ? ""
            : " ("
                + Texts.shorten(
                    CredentialRedactor.redact(
                        transport.hideKey(ControlCodes.oneLine(root.getMessage()))),
                    200)
                + ")";
    return RequestFailure.broken(
        root instanceof HttpFailure cut && cut.kind() == HttpFailure.Kind.TIMEOUT
            ? ErrorCode.TIMEOUT
            : ErrorCode.NETWORK,
        "The reply of " + model.provider().name() + " broke off" + why + ".",
        "Try again, and check that " + model.provider().baseUrl() + " is the address of its API.");
  }

  private ChatRequest request(ModelRequest prompt) {
    int tokens = requireNonNullElse(prompt.maxTokens(), context.setting(ModelSettings.MAX_TOKENS));
    double temperature =
        requireNonNullElse(prompt.temperature(), context.setting(ModelSettings.TEMPERATURE));
    boolean thinksApart =
        model.provider().wire() == Provider.Wire.ANTHROPIC && effort != Effort.DEFAULT;
    var parameters = OpenAiChatRequestParameters.builder();
    if (tokens > 0 && model.provider().name().equals("openai")) {
      parameters.maxCompletionTokens(tokens);
    } else if (tokens > 0) {
      parameters.maxOutputTokens(tokens + (thinksApart ? thinkingTokens() : 0));
    }
    if (temperature >= 0 && !thinksApart) {
      parameters.temperature(temperature);
    }
    if (prompt.mustCallTool()) {
      parameters.toolChoice(ToolChoice.REQUIRED);
    }
    return ChatRequest.builder()
        .messages(translation.messages(prompt))
        .parameters(parameters.toolSpecifications(translation.tools(prompt.tools())).build())
        .build();
  }

  private TokenUsageTotals usage(@Nullable TokenUsage told) {
    long sent = told == null ? 0 : count(told.inputTokenCount());
    long received = told == null ? 0 : count(told.outputTokenCount());
    ModelLimitsAndPrices facts = model.facts();
    return switch (told) {
      case AnthropicTokenUsage usage -> {
        long cached = count(usage.cacheReadInputTokens());
        long stored = count(usage.cacheCreationInputTokens());
        yield facts.charge(sent + cached + stored, cached, stored, received);
      }
      case OpenAiTokenUsage usage when usage.inputTokensDetails() != null ->
          facts.charge(sent, count(usage.inputTokensDetails().cachedTokens()), 0, received);
      case GoogleAiGeminiTokenUsage usage ->
          facts.charge(
              sent,
              count(usage.cachedContentTokenCount()),
              0,
              received + count(usage.thoughtsTokenCount()));
      case null, default -> facts.charge(sent, 0, 0, received);
    };
  }

  private static long count(@Nullable Integer told) {
    return told == null ? 0 : told;
  }

  private static final class Listener implements StreamingChatResponseHandler {
    private final Model.Observer observer;
    private @Nullable ChatResponse response;
    private @Nullable Throwable failure;

    Listener(Model.Observer observer) {
      this.observer = observer;
    }

    @Override
    public void onPartialResponse(String piece) {
      if (!Thread.currentThread().isInterrupted()) {
        observer.text(piece);
      }
    }

    @Override
    public void onPartialThinking(PartialThinking piece) {
      if (!Thread.currentThread().isInterrupted()) {
        observer.thinking(piece.text());
      }
    }

    @Override
    public void onCompleteResponse(ChatResponse complete) {
      response = complete;
    }

    @Override
    public void onError(Throwable error) {
      failure = failure == null ? error : failure;
    }
  }
}
