package dev.selvedge.api.web;

/** HTML whose text has been escaped, which {@link Object#toString} gives. */
public interface Markup {}
