/**
 * Pages and routes as a toolset writes them, with no HTTP server in sight. Read {@link
 * dev.selvedge.api.web.Route} first; build pages from {@code Ui}, whose parts the server styles.
 */
@NullMarked
package dev.selvedge.api.web;

import org.jspecify.annotations.NullMarked;
