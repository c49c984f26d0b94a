package dev.selvedge.plugins.hub;

import dev.selvedge.api.Doc;
import dev.selvedge.api.Outside;
import dev.selvedge.plugins.store.Trust;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A plugin that a hub lists. All of it is the hub's word. */
public record Listed(
    @Doc("Its name") @Outside String name,
    @Doc("The hub that lists it") String hub,
    @Doc("What to give `plugins install`") @Outside String install,
    @Doc("Its version") @Outside String version,
    @Doc("skill, tool-server, script or hermes") @Outside String kind,
    @Doc("What it does") @Outside String description,
    @Doc("How far its hub is trusted") Trust trust,
    @Doc("Where its files are") @Outside String url,
    @Doc("The checksum that its files must have, if the hub gives one") @Outside
        @Nullable String checksum,
    @Doc("Its tags and tools") @Outside List<String> tags) {}
