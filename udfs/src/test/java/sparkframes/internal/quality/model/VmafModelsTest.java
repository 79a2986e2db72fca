package sparkframes.internal.quality.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import sparkframes.internal.conf.FramesConf;
import sparkframes.internal.error.FramesException;
import sparkframes.internal.quality.vmaf.TinyModel;

class VmafModelsTest {
  @TempDir Path folder;

  @Test
  void survivesSerializationAndKnowsItsEquals() throws IOException, ClassNotFoundException {
    VmafModels models = tiny(":enable_transform:vif.vif_enhn_gain_limit=1");
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream output = new ObjectOutputStream(bytes)) {
      output.writeObject(models);
    }
    assertThat(new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject())
        .isEqualTo(models)
        .hasSameHashCodeAs(models)
        .isEqualTo(tiny(":vif.vif_enhn_gain_limit=1.0:enable_transform=true"))
        .isNotEqualTo(tiny(":enable_transform"));
    assertThat(tiny(""))
        .isNotEqualTo(resolve(TinyModel.writeTo(folder, TinyModel.JSON.replace("3:0.6", "3:0.7"))));
  }

  @Test
  void modelsAreNamedApartAndShareTheirFeatures() {
    String path = TinyModel.writeTo(folder);
    String limited = path + ":adm.adm_enhn_gain_limit=1";
    VmafModels models = resolve(String.join(", ", path, limited, path, "name=mine:path=" + path));
    assertThat(models.names()).containsExactly(path, limited, "mine");
    assertThat(models.featureSets()).hasSize(4);
    assertThat(resolve(limited).names()).containsExactly("tiny");
  }

  @ParameterizedTest
  @CsvSource({"false, false, 1, 1", "false, true, 2, 1", "true, false, 3, 2", "true, true, 4, 2"})
  void knowsHowManyNeighboursItNeeds(boolean five, boolean average, int before, int after) {
    VmafModels models =
        tiny(
            ":motion.motion_five_frame_window=%b:motion.motion_moving_average=%b"
                .formatted(five, average));
    assertThat(List.of(models.framesBefore(), models.framesAfter())).containsExactly(before, after);
  }

  @Test
  void featureNamesSpellTheOptionsThatDiffer() {
    Map<String, String> options =
        Map.of("enc_width", "960", "cambi_max_val", "17.0", "topk", "0.6");
    assertThat(FeatureSet.of(Extractor.CAMBI, options).featureNames())
        .containsExactly("cambi_cmxv_17_encw_960");
    for (Extractor extractor : Extractor.values()) {
      assertThat(extractor.options()).extracting(Option::name).isSorted();
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          :psnr.min_sse=1                | the feature 'psnr' is none of vif, adm
          :cambi.enc_width=960           | does not use the feature 'cambi'
          :adm.adm_gain=1                | adm has no option 'adm_gain'
          :adm.adm_csf_mode=1.5          | adm_csf_mode must be a whole number from 0 to 3, not '1.5'
          :vif.vif_enhn_gain_limit=0.5   | must be a number from 1 to 100
          :vif.vif_enhn_gain_limit=NaN   | must be a number from 1 to 100
          :vif.vif_skip_scale0=yes       | must be one of false, true
          :adm.adm_norm_view_dist=2      | must be at least 3240
          :adm.adm_csf_mode=1            | contrast sensitivity overflows
          :adm.adm_csf_mode=2:adm.adm_norm_view_dist=4 | adm_csf_mode 2 needs
          :disable_clip=maybe            | must be true or false
          :fast                          | 'fast' is none of
          :version=vmaf_v0.6.1           | one name or one path
          ,                              | one name or one path
          """)
  void aWrongOverrideIsRefusedByName(String suffix, String message) {
    assertThatThrownBy(() -> tiny(suffix)).hasMessageContainingAll("INVALID_MODEL", message);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          integer_feature_adm3 | feature_adm3     | the feature 'VMAF_feature_adm3_score'
          [{}, {}              | [{"speed": 1}, {} | adm has no option 'speed'
          "model_dict"         | "0"              | bootstrap collection
          "model_dict"         | "other"          | it has no model_dict
          "LIBSVMNUSVR"        | "RANDOMFOREST"   | model_type is RANDOMFOREST
          0.02, 1.25]          | 0.02]            | slopes must be a list of 4 numbers
          type rbf             | type linear      | 'nu_svr linear'
          total_sv 3           | total_sv 4       | lists 3 support vectors but promises 4
          3:0.6                | 4:0.6            | '4:0.6' fits none of its 3 features
          rho 0.1              | rho x            | 'x' where a number belongs
          [70, 90]             | [70, 30]         | knots must be two or more rising points
          "score_clip"         | "chroma_correction_parameter": 9, "x" | needs one adm3 and one speed_chroma
          "slopes":            | "slopes"         | not valid JSON
          """)
  void aWrongFileIsRefusedWithItsFault(String original, String replacement, String message) {
    String path = TinyModel.writeTo(folder, TinyModel.JSON.replace(original, replacement));
    assertThatThrownBy(() -> resolve(path + ":enable_transform"))
        .hasMessageContainingAll("INVALID_MODEL", path, message);
  }

  @Test
  void aDamagedFileIsReadOrRefusedButNeverCrashes() {
    Random random = new Random(3);
    ModelSpec spec = ModelSpec.parse("damaged.json:enable_transform");
    int refused = 0;
    for (int attempt = 0; attempt < 2000; attempt++) {
      int start = random.nextInt(TinyModel.JSON.length());
      String filler = List.of("", "null", "[]", "{}", "\"\"", "1e999", "-").get(random.nextInt(7));
      String json =
          new StringBuilder(TinyModel.JSON)
              .replace(start, start + random.nextInt(12), filler)
              .toString();
      try {
        ModelParser.parse(spec, json).score(set -> new double[7]);
      } catch (FramesException e) {
        refused++;
      }
    }
    assertThat(refused).isBetween(1000, 1999);
  }

  private VmafModels tiny(String suffix) {
    return resolve(TinyModel.writeTo(folder) + suffix);
  }

  private static VmafModels resolve(String specs) {
    return VmafModels.resolve(specs, FramesConf.DEFAULTS);
  }
}
