// Writes the Python and Go SDKs for a package schema, with the generators that `pulumi package add` uses. The CLI reaches
// them through its language hosts, which a build from source does not have. Usage: sdk-generator SCHEMA FOLDER
package main

import (
	"encoding/json"
	"log"
	"os"
	"path/filepath"

	golang "github.com/pulumi/pulumi/pkg/v3/codegen/go"
	"github.com/pulumi/pulumi/pkg/v3/codegen/python"
	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func write(language string, files map[string][]byte) {
	for name, text := range files {
		path := filepath.Join(os.Args[2], language, name)
		must(0, os.MkdirAll(filepath.Dir(path), 0o755))
		must(0, os.WriteFile(path, text, 0o644))
	}
}

func main() {
	var spec schema.PackageSpec
	must(0, json.Unmarshal(must(os.ReadFile(os.Args[1])), &spec))
	bind := func() *schema.Package { return must(schema.ImportSpec(spec, nil, schema.ValidationOptions{})) }
	write("python", must(python.GeneratePackage("sdk-generator", bind(), nil, nil)))
	write("go", must(golang.GeneratePackage("sdk-generator", bind(), nil)))
}
