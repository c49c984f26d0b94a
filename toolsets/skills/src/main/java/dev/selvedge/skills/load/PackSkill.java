package dev.selvedge.skills.load;

import dev.selvedge.api.Call;
import dev.selvedge.api.Doc;
import dev.selvedge.api.Effect;
import dev.selvedge.api.Role;
import dev.selvedge.api.Tool;
import dev.selvedge.api.Tool.Trait;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.Untrusted;
import dev.selvedge.formats.file.Sha256;
import dev.selvedge.formats.text.Units;
import dev.selvedge.skills.catalog.Catalog;
import dev.selvedge.skills.catalog.Skill;
import dev.selvedge.skills.catalog.SkillFiles;
import dev.selvedge.skills.catalog.SkillRef;
import dev.selvedge.skills.source.MissingFile;
import dev.selvedge.sources.manifest.Manifest;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.function.Supplier;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** Packs a skill's verified files as a zip, whose bytes are the same every time. */
public record PackSkill(Supplier<Catalog> catalog, SkillResolver resolver) {
  public static final String NAME = "pack_skill";
  private static final LocalDateTime ALWAYS = LocalDateTime.of(2000, 1, 1, 0, 0);

  /** A zip whose entries are in the order of their paths. */
  public record Output(
      @Doc("Its name within its source") String skill,
      @Doc("What it does, in its author's words") @Untrusted String description,
      @Doc("The SHA-256 of the zip") String sha256,
      @Doc("The zip") String base64,
      @Doc("What the zip lacks, or holds in another place") List<String> notices) {}

  public Tool<?, ?> tool() {
    return Tool.named(NAME, SkillRef.class, Output.class)
        .description("Gives a skill's whole folder as a zip. A withheld skill is refused.")
        .effect(Effect.READ)
        .role(Role.READER)
        .traits(Trait.NOT_FOR_MODELS, Trait.ANONYMOUS)
        .handler(this::pack);
  }

  private Output pack(SkillRef named, Call call) {
    Skill skill = resolver.resolveServable(named.source(), named.skill(), null, call.caller());
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    SkillResolver.Contents contents = resolver.contents(skill);
    SkillFiles bundle = catalog.get().bundles().load(contents.files());
    try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
      boolean rename = bundle.file(Manifest.FILE_NAME).isEmpty();
      for (SkillFiles.File file : bundle.files()) {
        ZipEntry entry =
            new ZipEntry(
                rename && file.path().equals(skill.manifestFile())
                    ? Manifest.FILE_NAME
                    : SkillFiles.placeInOneFolder(file.path()));
        entry.setTimeLocal(ALWAYS);
        zip.putNextEntry(entry);
        zip.write(file.bytes());
      }
    } catch (IOException e) {
      throw ToolError.io("pack " + skill.ref(), e);
    }
    byte[] packed = bytes.toByteArray();
    List<String> notices =
        new ArrayList<>(MissingFile.summary(contents.missing(), 20).lines().toList());
    long outside = bundle.files().stream().filter(SkillFiles.File::isOutside).count();
    if (outside > 0) {
      notices.add(
          "It refers to "
              + Units.count(outside, "file")
              + " outside its folder. A zip holds those under "
              + SkillFiles.OUTSIDE
              + "/, where the skill will not look by itself.");
    }
    return new Output(
        skill.skill(),
        skill.description(),
        Sha256.of(packed),
        Base64.getEncoder().encodeToString(packed),
        notices);
  }
}
