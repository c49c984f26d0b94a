/**
 * Getting skills into the catalog, and out of it. {@link dev.selvedge.skills.intake.SourceImporter}
 * explains how a change stays atomic while its transactions stay short.
 */
@NullMarked
package dev.selvedge.skills.intake;

import org.jspecify.annotations.NullMarked;
