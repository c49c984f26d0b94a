/** The messaging services, each behind {@link dev.selvedge.channels.service.Channel}. */
@NullMarked
package dev.selvedge.channels.service;

import org.jspecify.annotations.NullMarked;
