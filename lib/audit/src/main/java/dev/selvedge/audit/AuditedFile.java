package dev.selvedge.audit;

/**
 * One file of the folder under audit.
 *
 * @param path its place within the folder, separated by {@code /}
 */
@SuppressWarnings("ArrayRecordComponent") // Read once and never compared; a copy would only cost.
public record AuditedFile(String path, byte[] bytes) {}
