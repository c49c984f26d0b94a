package dev.selvedge.plugins.hub;

import dev.selvedge.api.Doc;
import dev.selvedge.api.Untrusted;
import dev.selvedge.plugins.store.TrustLevel;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A plugin that a hub lists. All of it is the hub's word. */
public record HubEntry(
    @Doc("Its name") @Untrusted String name,
    @Doc("The hub that lists it") String hub,
    @Doc("What to give `plugins install`") @Untrusted String install,
    @Doc("Its version") @Untrusted String version,
    @Doc("skill, tool-server, script or hermes") @Untrusted String kind,
    @Doc("What it does") @Untrusted String description,
    @Doc("How far its hub is trusted") TrustLevel trust,
    @Doc("Where its files are") @Untrusted String url,
    @Doc("The checksum that its files must have, if the hub gives one") @Untrusted
        @Nullable String checksum,
    @Doc("Its tags and tools") @Untrusted List<String> tags) {}
