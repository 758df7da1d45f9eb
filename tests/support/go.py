"""Small providers for the tests of the Go rules."""

from tests.support.reviewing import findings_of

ID = '"id": schema.StringAttribute{Computed: true},'
NAME = '"name": schema.StringAttribute{Required: true},'
STABLE = "PlanModifiers: []planmodifier.String{stringplanmodifier.UseStateForUnknown()}"
FAIL = 'resp.Diagnostics.AddError("failed", err.Error())\nreturn'
CHECK = f"if err != nil {{\n{FAIL}\n}}"
CREATE = f"out, err := r.client.CreateBox(ctx, m.Name.ValueString())\n{CHECK}"
SAVE = "resp.Diagnostics.Append(resp.State.Set(ctx, &m)...)"

TYPES = """
type box struct{ client *api.Client }
type model struct {
    ID     types.String `tfsdk:"id"`
    Name   types.String `tfsdk:"name"`
    Note   types.String `tfsdk:"note"`
    Health types.String `tfsdk:"status"`
}
"""


def schema(*attributes):
    entries = "\n".join(attributes)
    return f"""
func (r *box) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {{
    resp.Schema = schema.Schema{{Attributes: map[string]schema.Attribute{{
{entries}
    }}}}
}}
"""


def body(verb, *statements):
    """The statements of an operation, after it has loaded the model `m`."""
    source = "Plan" if verb in ("Create", "Update") else "State"
    return "\n".join(["var m model", f"resp.Diagnostics.Append(req.{source}.Get(ctx, &m)...)", *statements])


def operation(verb, *statements):
    signature = f"(ctx context.Context, req resource.{verb}Request, resp *resource.{verb}Response)"
    return f"\nfunc (r *box) {verb}{signature} {{\n{body(verb, *statements)}\n}}\n"


def sdk_function(verb, *statements):
    signature = "(ctx context.Context, d *schema.ResourceData, meta any) diag.Diagnostics"
    return "\n".join([f"\nfunc resourceBox{verb}{signature} {{", *statements, "return nil\n}\n"])


def sdk_resource(*settings):
    return "\n".join(["\nfunc resourceBox() *schema.Resource {\nreturn &schema.Resource{", *settings, "}\n}\n"])


def source(*declarations):
    return "package provider\n" + TYPES + "".join(declarations)


def found_in(rule, *declarations):
    return findings_of({"box.go": source(*declarations)}, rule)
