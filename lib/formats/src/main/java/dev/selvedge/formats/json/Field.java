package dev.selvedge.formats.json;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.selvedge.api.Alias;
import dev.selvedge.api.Doc;
import dev.selvedge.api.Range;
import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One component of a record, as JSON sees it. */
public record Field(String name, JsonShape shape, boolean nullable, RecordComponent component) {
  private static final ClassValue<List<Field>> FIELDS =
      new ClassValue<>() {
        @Override
        protected List<Field> computeValue(Class<?> type) {
          return Arrays.stream(type.getRecordComponents()).map(Field::describe).toList();
        }
      };

  public static List<Field> of(Class<?> recordType) {
    return FIELDS.get(recordType);
  }

  /** Whether an input must give it. A missing flag is false, and a missing list or map empty. */
  public boolean isRequired() {
    if (nullable || shape == JsonShape.Scalar.FLAG) {
      return false;
    }
    boolean collection = shape instanceof JsonShape.ListOf || shape instanceof JsonShape.MapOf;
    return !collection || annotation(Range.class).filter(range -> range.min() > 0).isPresent();
  }

  public String description() {
    return annotation(Doc.class).map(Doc::value).orElse("");
  }

  public List<String> aliases() {
    return annotation(Alias.class).map(alias -> List.of(alias.value())).orElse(List.of());
  }

  public boolean has(Class<? extends Annotation> type) {
    return component.isAnnotationPresent(type);
  }

  public <A extends Annotation> Optional<A> annotation(Class<A> type) {
    return Optional.ofNullable(component.getAnnotation(type));
  }

  public @Nullable Object valueIn(Object instance) {
    try {
      return component.getAccessor().invoke(instance);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  private static Field describe(RecordComponent component) {
    Method accessor = component.getAccessor();
    accessor.setAccessible(true);
    JsonProperty named = accessor.getAnnotation(JsonProperty.class);
    return new Field(
        named == null ? snakeCase(component.getName()) : named.value(),
        JsonShape.of(component.getGenericType()),
        component.getAnnotatedType().isAnnotationPresent(Nullable.class),
        component);
  }

  private static String snakeCase(String name) {
    StringBuilder snake = new StringBuilder();
    name.chars()
        .forEach(
            c ->
                snake
                    .append(Character.isUpperCase(c) ? "_" : "")
                    .appendCodePoint(Character.toLowerCase(c)));
    return snake.toString();
  }
}
