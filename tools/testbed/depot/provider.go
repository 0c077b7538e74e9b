package main

import (
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"time"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/id"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
)

// The cloud is a folder: a bucket is a folder in it, and an object a file. Each write adds a line to its log.
type depot struct{ root string }

func (cloud depot) record(action, name string) diag.Diagnostics {
	log, err := os.OpenFile(filepath.Join(cloud.root, "log"), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err == nil {
		defer log.Close()
		_, err = fmt.Fprintln(log, action, name)
	}
	return diag.FromErr(err)
}

func read(_ context.Context, data *schema.ResourceData, meta any) diag.Diagnostics {
	if _, err := os.Stat(filepath.Join(meta.(depot).root, data.Id())); err != nil {
		data.SetId("")
	}
	return nil
}

func remove(_ context.Context, data *schema.ResourceData, meta any) diag.Diagnostics {
	if err := os.RemoveAll(filepath.Join(meta.(depot).root, data.Id())); err != nil {
		return diag.FromErr(err)
	}
	return meta.(depot).record("delete", data.Id())
}

type fields = map[string]*schema.Schema

func optional(kind schema.ValueType) *schema.Schema {
	return &schema.Schema{Type: kind, Optional: true}
}
func computed(kind schema.ValueType) *schema.Schema {
	return &schema.Schema{Type: kind, Computed: true}
}

func blocks(kind schema.ValueType, most int, inner fields) *schema.Schema {
	return &schema.Schema{Type: kind, Optional: true, MaxItems: most, Elem: &schema.Resource{Schema: inner}}
}

func bucket() *schema.Resource {
	text := &schema.Schema{Type: schema.TypeString}
	write := func(action string, data *schema.ResourceData, cloud depot) diag.Diagnostics {
		_ = data.Set("labels_all", maps.Clone(data.Get("labels").(map[string]any)))
		return cloud.record(fmt.Sprint(action, " within ", data.Timeout(action)), data.Id())
	}
	return &schema.Resource{
		SchemaVersion: 1,
		// State that had lost its version would come through here, and be told apart.
		StateUpgraders: []schema.StateUpgrader{{
			Version: 0,
			Type:    (&schema.Resource{Schema: fields{"bucket_name": optional(schema.TypeString)}}).CoreConfigSchema().ImpliedType(),
			Upgrade: func(context.Context, map[string]any, any) (map[string]any, error) {
				return nil, fmt.Errorf("no bucket ever had schema version 0")
			},
		}},
		Timeouts: &schema.ResourceTimeout{
			Create: schema.DefaultTimeout(time.Minute),
			Update: schema.DefaultTimeout(time.Minute),
		},
		Schema: fields{
			"bucket_name": {Type: schema.TypeString, Optional: true, Computed: true, ForceNew: true},
			"description": {Type: schema.TypeString, Optional: true, ForceNew: true, Default: "Made by Terraform"},
			"quota":       optional(schema.TypeInt),
			"zones":       {Type: schema.TypeSet, Optional: true, Elem: text},
			"labels":      {Type: schema.TypeMap, Optional: true, Elem: text},
			"labels_all":  {Type: schema.TypeMap, Computed: true, Elem: text},
			"access_key":  {Type: schema.TypeString, Computed: true, Sensitive: true},
			"url":         computed(schema.TypeString),
			"versioning":  blocks(schema.TypeList, 1, fields{"enabled": optional(schema.TypeBool)}),
			"policy":      blocks(schema.TypeList, 0, fields{"min_age": optional(schema.TypeInt)}),
			"alias":       blocks(schema.TypeList, 1, fields{"host_name": optional(schema.TypeString)}),
			"rule":        blocks(schema.TypeSet, 0, fields{"key_prefix": optional(schema.TypeString)}),
		},
		CustomizeDiff: func(_ context.Context, diff *schema.ResourceDiff, _ any) error {
			if diff.HasChange("labels") {
				return diff.SetNewComputed("labels_all")
			}
			return nil
		},
		CreateContext: func(_ context.Context, data *schema.ResourceData, meta any) diag.Diagnostics {
			name := data.Get("bucket_name").(string)
			if name == "" {
				name = id.UniqueId()
			}
			if err := os.Mkdir(filepath.Join(meta.(depot).root, name), 0o700); err != nil {
				return diag.FromErr(err)
			}
			data.SetId(name)
			_ = data.Set("bucket_name", name)
			_ = data.Set("url", "depot://"+name)
			_ = data.Set("access_key", fmt.Sprintf("marker-%x", sha256.Sum256([]byte(name))))
			return write(schema.TimeoutCreate, data, meta.(depot))
		},
		UpdateContext: func(_ context.Context, data *schema.ResourceData, meta any) diag.Diagnostics {
			return write(schema.TimeoutUpdate, data, meta.(depot))
		},
		ReadContext:   read,
		DeleteContext: remove,
	}
}

func object() *schema.Resource {
	upload := func(_ context.Context, data *schema.ResourceData, meta any) diag.Diagnostics {
		name := data.Get("bucket").(string) + "/" + data.Get("key").(string)
		contents, err := os.ReadFile(data.Get("source").(string) + data.Get("filename").(string))
		if err == nil {
			err = os.WriteFile(filepath.Join(meta.(depot).root, name), contents, 0o600)
		}
		if err != nil {
			return diag.FromErr(err)
		}
		data.SetId(name)
		return meta.(depot).record("upload", name)
	}
	return &schema.Resource{
		Schema: fields{
			"bucket":   {Type: schema.TypeString, Required: true, ForceNew: true},
			"key":      {Type: schema.TypeString, Required: true, ForceNew: true},
			"source":   optional(schema.TypeString),
			"filename": optional(schema.TypeString),
		},
		CreateContext: upload,
		UpdateContext: upload,
		ReadContext:   read,
		DeleteContext: remove,
	}
}

func account() *schema.Resource {
	return &schema.Resource{
		Schema: fields{
			"account_name": computed(schema.TypeString),
			"zone":         {Type: schema.TypeSet, Computed: true, Elem: &schema.Schema{Type: schema.TypeString}},
		},
		ReadContext: func(_ context.Context, data *schema.ResourceData, _ any) diag.Diagnostics {
			data.SetId("acme")
			_ = data.Set("zone", []string{"north", "east"})
			return diag.FromErr(data.Set("account_name", "acme"))
		},
	}
}

func provider() *schema.Provider {
	return &schema.Provider{
		Schema: fields{
			"root":       {Type: schema.TypeString, Required: true},
			"retries":    optional(schema.TypeInt),
			"skip_check": optional(schema.TypeBool),
			"token":      {Type: schema.TypeString, Optional: true, Sensitive: true},
			"proxy":      blocks(schema.TypeList, 1, fields{"host_name": optional(schema.TypeString)}),
		},
		ResourcesMap:   map[string]*schema.Resource{"depot_bucket": bucket(), "depot_object": object()},
		DataSourcesMap: map[string]*schema.Resource{"depot_account": account()},
		ConfigureContextFunc: func(_ context.Context, data *schema.ResourceData) (any, diag.Diagnostics) {
			return depot{root: data.Get("root").(string)}, nil
		},
	}
}
