/**
 * The team server. {@link dev.selvedge.server.WebServer} puts its parts together; {@link
 * dev.selvedge.server.ServerToolset} holds the tools, tables and settings that it adds to a home.
 * To add a page, return a {@link dev.selvedge.api.web.Route} from a toolset.
 */
@NullMarked
package dev.selvedge.server;

import org.jspecify.annotations.NullMarked;
