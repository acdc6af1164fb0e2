package schedule

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	utiljson "k8s.io/apimachinery/pkg/util/json"

	"github.com/kubeconvoy/convoy/internal/apply"
	"github.com/kubeconvoy/convoy/internal/charthook"
	"github.com/kubeconvoy/convoy/internal/peek"
)

// OutputSecretType is the type of the Secrets that hold charts' output.
const OutputSecretType = "kubeconvoy.dev/chart-output"

// An output is a gzipped JSON array. If it does not fit its Secret, the rest is in parts.
const (
	partSecretType = "kubeconvoy.dev/chart-output-part"
	outputKey      = "objects.json.gz"
	// partsKey has the names of the parts, one a line. Every whole chart's output has it.
	partsKey = "parts"
	// droppedAnnotation names the hooks that were left out of an output that is not whole.
	droppedAnnotation = "kubeconvoy.dev/dropped-hooks"
)

// An output is what a chart rendered to, as it is stored.
type output struct {
	secret  *unstructured.Unstructured
	objects []*unstructured.Unstructured
	digest  string
}

// whole reports whether the output was rendered for a [Request.WholeChart].
func (o *output) whole() bool { return peek.Value(o.secret, "data", partsKey) != nil }

// serves reports whether o, which may be nil, is the output that the target was made from.
func (o *output) serves(target InstallationTarget) bool {
	if o == nil || o.digest != target.Digest {
		return false
	}
	needsWorkload := !target.WholeChart || target.Workload != WorkloadRef{}
	return !needsWorkload || findByRef(o.objects, target.Workload) != nil
}

func (o *output) droppedHooks() string { return apply.Annotation(o.secret, droppedAnnotation) }

// read sorts the objects by what becomes of them.
func (o *output) read(whole bool) charthook.Chart { return split(o.objects, whole) }

func split(objects []*unstructured.Unstructured, whole bool) charthook.Chart {
	if whole {
		return charthook.WithHooks(objects)
	}
	return charthook.WithoutHooks(objects)
}

// A packedOutput is ready to be stored.
type packedOutput struct {
	data         []byte
	whole        bool
	droppedHooks string
}

func pack(objects []*unstructured.Unstructured, whole bool) (packedOutput, error) {
	packed := packedOutput{whole: whole}
	if !whole {
		chart := charthook.WithoutHooks(objects)
		objects, packed.droppedHooks = chart.Objects, describeHooks(chart.Dropped)
	}
	var buffer bytes.Buffer
	w := gzip.NewWriter(&buffer)
	if err := errors.Join(json.NewEncoder(w).Encode(objects), w.Close()); err != nil {
		return packedOutput{}, err
	}
	if !whole && buffer.Len() > corev1.MaxSecretSize {
		return packedOutput{}, fmt.Errorf("its output has %d bytes when compressed, and a Secret holds %d", buffer.Len(), corev1.MaxSecretSize)
	}
	packed.data = buffer.Bytes()
	return packed, nil
}

// unpack decodes the output that starts in secret, and goes on in parts.
func unpack(secret *unstructured.Unstructured, parts []*unstructured.Unstructured) (*output, error) {
	chunks := []io.Reader{valueOf(secret, outputKey)}
	for _, part := range parts {
		chunks = append(chunks, valueOf(part, outputKey))
	}
	var data []byte
	var objects []map[string]any
	r, err := gzip.NewReader(io.MultiReader(chunks...))
	if err == nil {
		data, err = io.ReadAll(io.LimitReader(r, maxOutputBytes))
	}
	if err == nil && utiljson.Unmarshal(data, &objects) != nil {
		err = errors.New("it is not a list of objects") // The parser's message may quote a password.
	}
	if err != nil {
		return nil, fmt.Errorf("the chart's output in Secret %s/%s is damaged; delete it to render again: %w", secret.GetNamespace(), secret.GetName(), err)
	}
	out := &output{secret: secret, digest: fmt.Sprintf("sha256:%x", sha256.Sum256(data))}
	for _, object := range objects {
		out.objects = append(out.objects, &unstructured.Unstructured{Object: object})
	}
	return out, nil
}

func valueOf(secret *unstructured.Unstructured, key string) io.Reader {
	return base64.NewDecoder(base64.StdEncoding, strings.NewReader(peek.Text(secret, "data", key)))
}

// partsOf returns the names of an output's parts, in order.
func partsOf(secret *unstructured.Unstructured) []string {
	text, _ := io.ReadAll(valueOf(secret, partsKey)) // A server stores only valid base64.
	return strings.Fields(string(text))
}

func isPart(secret *unstructured.Unstructured) bool {
	return peek.Text(secret, "type") == partSecretType
}
