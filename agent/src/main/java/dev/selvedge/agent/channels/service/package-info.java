/** The messaging services, each behind {@link dev.selvedge.agent.channels.service.Channel}. */
@NullMarked
package dev.selvedge.agent.channels.service;

import org.jspecify.annotations.NullMarked;
