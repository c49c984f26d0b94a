/**
 * An application's document, and what changing it would do. {@link
 * dev.selvedge.apps.config.AppConfig} is the schema; a new field also needs its row in {@link
 * dev.selvedge.apps.config.ImpactClassifier}.
 */
@NullMarked
package dev.selvedge.apps.config;

import org.jspecify.annotations.NullMarked;
