package cli

import (
	"github.com/spf13/cobra"

	"github.com/fencebench/fencebench/internal/measure/host"
	"github.com/fencebench/fencebench/internal/report"
	"github.com/fencebench/fencebench/internal/report/document"
	"github.com/fencebench/fencebench/internal/results"
)

func (a *app) hostCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "host", Short: "Show the CPU, its caches, the chosen kernels and sources of noise", Args: cobra.NoArgs}
	format := formatFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		model := struct {
			Facts    []results.Fact `json:"facts"`
			Warnings []string       `json:"warnings"`
		}{host.Facts(a.experiments), host.Warnings(a.experiments)}
		t := document.Table{Columns: []document.Column{{Title: "Fact"}, {Title: "Value"}}}
		for _, f := range model.Facts {
			t.Add(f.Key, report.Readable(f))
		}
		var d document.Document
		d.Table(t)
		d.List(model.Warnings...)
		return write(cmd.OutOrStdout(), format.value, d, model)
	}
	return cmd
}
