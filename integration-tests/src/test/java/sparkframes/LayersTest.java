package sparkframes;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;

import com.tngtech.archunit.ArchConfiguration;
import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import sparkframes.testing.Shared;

/** The arrows between the modules point down, and each library stays where it belongs. */
class LayersTest {
  private static final String RUNTIME = "executor-gpu";
  private static final String READER = "datasource-video";
  private static final String FUNCTIONS = "udfs";
  private static final String PLUGIN = "spark-plugin";

  private static final Map<String, String> MODULE_BY_CLASS = new HashMap<>();
  private static JavaClasses product;

  @BeforeAll
  static void readClasses() throws IOException {
    for (String module : List.of(RUNTIME, READER, FUNCTIONS, PLUGIN)) {
      Path sources = Shared.repository().resolve(module + "/src/main/java");
      try (Stream<Path> files = Files.walk(sources)) {
        files
            .map(file -> sources.relativize(file).toString())
            .filter(file -> file.endsWith(".java"))
            .forEach(
                file -> MODULE_BY_CLASS.put(file.replace(".java", "").replace('/', '.'), module));
      }
    }
    ArchConfiguration.get().setResolveMissingDependenciesFromClassPath(false);
    product =
        new ClassFileImporter()
            .importPackages("sparkframes")
            .that(DescribedPredicate.describe("ship", type -> moduleOf(type) != null));
  }

  @Test
  void modulesDependOnlyOnThoseBelow() {
    layeredArchitecture()
        .consideringOnlyDependenciesInLayers()
        .layer(RUNTIME)
        .definedBy(in(RUNTIME))
        .layer(READER)
        .definedBy(in(READER))
        .layer(FUNCTIONS)
        .definedBy(in(FUNCTIONS))
        .layer(PLUGIN)
        .definedBy(in(PLUGIN))
        .whereLayer(PLUGIN)
        .mayNotBeAccessedByAnyLayer()
        .whereLayer(READER)
        .mayOnlyBeAccessedByLayers(PLUGIN)
        .whereLayer(FUNCTIONS)
        .mayOnlyBeAccessedByLayers(PLUGIN)
        .check(product);
  }

  @Test
  void onlyTheDevicePackageKnowsJCuda() {
    noClasses()
        .that()
        .resideOutsideOfPackage("sparkframes.internal.device")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("jcuda..")
        .check(product);
  }

  @Test
  void functionsKnowNeitherSparkNorArrow() {
    noClasses()
        .that(in(FUNCTIONS))
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("org.apache.spark..", "org.apache.arrow..", "scala..")
        .check(product);
  }

  @Test
  void allThatIsNotInternalIsTheDocumentedInterface() {
    classes()
        .that()
        .resideOutsideOfPackages("sparkframes.internal..", "sparkframes.quality")
        .and()
        .arePublic()
        .should()
        .haveNameMatching("sparkframes\\.(FramesPlugin|FramesExtensions|functions|Videos)")
        .check(product);
  }

  private static DescribedPredicate<JavaClass> in(String module) {
    return DescribedPredicate.describe("are in " + module, type -> module.equals(moduleOf(type)));
  }

  private static String moduleOf(JavaClass type) {
    return MODULE_BY_CLASS.get(type.getName().replaceFirst("\\$.*", ""));
  }
}
