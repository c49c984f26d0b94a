/**
 * What the skills toolset shows on a server. Every page gets its data by calling tools as its
 * visitor. {@link dev.selvedge.skills.web.Served} lists the routes and jobs.
 */
@NullMarked
package dev.selvedge.skills.web;

import org.jspecify.annotations.NullMarked;
