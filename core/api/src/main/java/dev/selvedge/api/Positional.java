package dev.selvedge.api;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Makes an input field an argument of its command, in declaration order, in place of a flag. */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.RECORD_COMPONENT)
public @interface Positional {
  /** The name shown in help, such as {@code SOURCE}. */
  String value();

  /** Whether a text takes all remaining words, or standard input when it is {@code -}. */
  boolean words() default false;
}
