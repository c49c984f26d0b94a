/**
 * Measures how well and how fast skills are found, and fits the ranking's weights. {@code
 * ModelFitter} is the fitting; docs/ranking.md describes the models.
 */
@NullMarked
package dev.selvedge.bench.skills;

import org.jspecify.annotations.NullMarked;
