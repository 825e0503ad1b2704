-- Writes a script in Neovim, in a copy of the example story, with the manual's configuration.

---@param what string
---@param holds fun(): boolean
local function await(what, holds)
  assert(vim.wait(30000, holds, 20), "Neovim got no " .. what)
  print("Neovim got a " .. what)
end

vim.fn.writefile({ "== 灯台", "end" }, "topics/light.wag")
vim.cmd.edit("keeper.wag")
local keeper = vim.api.nvim_get_current_buf()
vim.api.nvim_buf_set_lines(keeper, 0, -1, true, { ": 😀 {nobody} [@look]", "-> topics/light.灯" })

await("diagnostic", function()
  local first = vim.diagnostic.get(keeper, { lnum = 0 })[1]
  return first ~= nil and first.col == #": 😀 {" and first.message:find("nothing is named `nobody`") ~= nil
end)

vim.api.nvim_buf_set_lines(keeper, 0, 1, true, { ": 😀 [@look]" })
local at = { textDocument = vim.lsp.util.make_text_document_params(), position = { line = 1, character = 17 } }
local _, reply = next(assert(vim.lsp.buf_request_sync(keeper, "textDocument/completion", at, 30000)))
vim.lsp.util.apply_text_edits({ reply.result[1].textEdit }, keeper, "utf-16")
await("completion", function()
  return vim.fn.getline(2) == "-> topics/light.灯台" and #vim.diagnostic.get(keeper, { severity = "ERROR" }) == 0
end)

vim.api.nvim_win_set_cursor(0, { 2, #"-> topics/light." })
vim.lsp.buf.rename("lamp")
await("rename", function()
  return vim.fn.getline(2) == "-> topics/light.lamp"
end)
vim.cmd("silent wall")
assert(vim.fn.readfile("topics/light.wag")[1] == "== lamp [was 灯台]")
print("")
