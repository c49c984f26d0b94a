package dev.selvedge.apps.store;

/**
 * Where an application comes from, and where it keeps things.
 *
 * @param folder that of its file
 * @param document that file's name, or empty
 * @param storage names its code and its volumes, and survives a rename
 * @param inPlace whether it runs in {@code folder} itself, unless its document names a source
 */
public record Location(String folder, String document, String storage, boolean inPlace) {}
