// One small provider in two forms: a Terraform provider, and a Pulumi plugin that is statically bridged from it, as
// @pulumi/aws is from the aws provider. The file's name chooses. `generate DIR` writes the plugin's schema and package.
package main

import (
	"encoding/json"
	"io"
	"log"
	"os"
	"path/filepath"
	"strings"

	"github.com/hashicorp/terraform-plugin-sdk/v2/plugin"
	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfbridge"
	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfgen"
	shim "github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfshim/sdk-v2"
	"github.com/pulumi/pulumi/pkg/v3/codegen/nodejs"
	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"
	"github.com/pulumi/pulumi/sdk/v3/go/common/diag"
	"github.com/pulumi/pulumi/sdk/v3/go/common/diag/colors"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
)

const pluginVersion, providerVersion = "3.0.0", "1.2.0"

type names = map[string]*tfbridge.SchemaInfo

func bridged() tfbridge.ProviderInfo {
	return tfbridge.ProviderInfo{
		P:                 shim.NewProvider(provider()),
		Name:              "depot",
		Version:           pluginVersion,
		TFProviderVersion: providerVersion,
		JavaScript:        &tfbridge.JavaScriptInfo{PackageName: "@depot/pulumi", RespectSchemaVersion: true},
		Config:            names{"skip_check": {Default: &tfbridge.DefaultInfo{Value: true}}},
		Resources: map[string]*tfbridge.ResourceInfo{
			"depot_bucket": {
				Tok: "depot:storage/bucket:Bucket",
				Fields: names{
					"bucket_name": tfbridge.AutoName("name", 63, "-"),
					"description": {Default: &tfbridge.DefaultInfo{Value: "Made by Pulumi"}},
					"policy":      {MaxItemsOne: tfbridge.True(), Elem: &tfbridge.SchemaInfo{Fields: names{"min_age": {Name: "days"}}}},
					"alias":       {MaxItemsOne: tfbridge.False()},
				},
			},
			"depot_object": {
				Tok: "depot:storage/bucketObject:BucketObject",
				Fields: names{
					"source":   {Asset: &tfbridge.AssetTranslation{Kind: tfbridge.FileAsset}},
					"filename": {Name: "code", Asset: &tfbridge.AssetTranslation{Kind: tfbridge.FileArchive, Format: resource.TarArchive}},
				},
			},
		},
		DataSources: map[string]*tfbridge.DataSourceInfo{
			"depot_account": {Tok: "depot:index/getAccount:getAccount", Fields: names{"account_name": {Name: "name"}}},
		},
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func write(path string, contents []byte) {
	must(0, os.MkdirAll(filepath.Dir(path), 0o755))
	must(0, os.WriteFile(path, contents, 0o644))
}

func generate(dir string) {
	sink := diag.DefaultSink(io.Discard, io.Discard, diag.FormatOptions{Color: colors.Never})
	// With its docs in memory, the generator looks for no upstream repository.
	options := tfgen.GenerateSchemaOptions{ProviderInfo: bridged(), DiagnosticsSink: sink, XInMemoryDocs: true}
	spec := must(tfgen.GenerateSchemaWithOptions(options)).PackageSpec
	spec.Version = pluginVersion
	write(filepath.Join(dir, "schema.json"), must(json.Marshal(spec)))
	pkg := must(schema.ImportSpec(spec, nil, schema.ValidationOptions{}))
	for path, contents := range must(nodejs.GeneratePackage("depot", pkg, nil, nil, false, nil)) {
		write(filepath.Join(dir, "package", path), contents)
	}
}

func main() {
	switch {
	case strings.HasPrefix(filepath.Base(os.Args[0]), "terraform-provider-"):
		plugin.Serve(&plugin.ServeOpts{ProviderFunc: provider})
	case len(os.Args) == 3 && os.Args[1] == "generate":
		generate(os.Args[2])
	default:
		spec := must(os.ReadFile(filepath.Join(filepath.Dir(must(os.Executable())), "schema.json")))
		tfbridge.Main("depot", pluginVersion, bridged(), spec)
	}
}
