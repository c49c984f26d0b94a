package dev.selvedge.agent.store;

import dev.selvedge.agent.model.TokenUsageTotals;
import dev.selvedge.api.Doc;
import dev.selvedge.api.Untrusted;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** What is known of a stored conversation, without its messages. */
public record Session(
    @Doc("Names it to --resume and the other session commands") String id,
    @Doc("The conversation that delegated to this one") @Nullable String parent,
    @Doc("The start of its first message") @Untrusted String title,
    @Doc("The model that answered last") String model,
    @Doc("Where it took place: cli, acp or a channel") String platform,
    @Doc("The folder that it worked in") String folder,
    @Doc("When it began") Instant startedAt,
    @Doc("When it last grew") Instant updatedAt,
    @Doc("How many messages it has") long messages,
    @Doc("What it has used") TokenUsageTotals usage) {}
